# Reads javac's errors, and renames each call that a caret points at in the files that are its arguments.
use strict;
use warnings;

my %mine = map { s{^\./}{}r => 1 } @ARGV;
my $errors = do { local $/; <STDIN> };
my %columns;
while ($errors =~ /^(\S+):(\d+): error: cannot find symbol\n.*\n( *)\^$/mg) {
    push @{ $columns{$1}{$2} }, length $3 if $mine{$1};
}
for my $file (keys %columns) {
    open my $in, '<', $file or die "$file: $!";
    my @lines = <$in>;
    for my $line (keys %{ $columns{$file} }) {
        # A change moves what is to its right, so the last column goes first.
        for my $column (sort { $b <=> $a } @{ $columns{$file}{$line} }) {
            substr($lines[$line - 1], $column) =~ s/^(\.?)\Q$ENV{old}\E\b/$1$ENV{new}/;
        }
    }
    open my $out, '>', $file or die "$file: $!";
    print $out @lines;
}
