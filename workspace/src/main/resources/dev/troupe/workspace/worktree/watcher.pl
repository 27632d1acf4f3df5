# Watches a folder and all below it with inotify. It exits whenever it cannot see everything.
#   arguments  the numbers of the calls inotify_init1 and inotify_add_watch, the most folders to watch, and the folder
#   stdin      a line asks for the events since the last one
#   stdout     each event as its mask, a space, its path and NUL, and one more NUL after the last
my ($init, $add_watch, $max_folders, $root) = @ARGV;
my ($MOVED_TO, $CREATE, $OVERFLOW, $IGNORED, $IS_FOLDER) = (0x80, 0x100, 0x4000, 0x8000, 0x40000000);
# MODIFY, ATTRIB, CLOSE_WRITE, MOVED_FROM, MOVED_TO, CREATE and DELETE, for folders only and through no link.
my $MASK = 0x3ce | 0x1000000 | 0x2000000;
my ($NONBLOCK, $ENOENT, $EAGAIN, $ENOTDIR) = (04000, 2, 11, 20);

my $descriptor = syscall($init + 0, $NONBLOCK);
$descriptor >= 0 and open(my $queue, '<&=', $descriptor) or exit 1;
my %prefixes;

sub add_watch {
    my $path = "$root$_[0]";
    return syscall($add_watch + 0, $descriptor, $path, $MASK);
}

sub watch_all {
    my ($path) = @_;
    my $watch = add_watch($path);
    if ($watch < 0) {
        return if $! == $ENOTDIR or $! == $ENOENT;
        exit 1;
    }
    $prefixes{$watch} = "$path/";
    keys %prefixes <= $max_folders and opendir(my $folder, "$root$path") or exit 1;
    my @names = grep { $_ ne '.' and $_ ne '..' } readdir $folder;
    closedir $folder;
    watch_all("$path/$_") for @names;
}

my $root_watch = add_watch('');
watch_all('');
$| = 1;
while (<STDIN>) {
    # Another watch means that the folder has been replaced.
    $root_watch >= 0 and add_watch('') == $root_watch or exit 1;
    my ($answer, $events, %new_folders) = ('');
    while (sysread $queue, $events, 65536) {
        for (my $at = 0; $at < length $events; ) {
            my ($watch, $mask, undef, $length) = unpack 'iIII', substr($events, $at, 16);
            my $path = ($prefixes{$watch} // '/') . unpack('Z*', substr($events, $at + 16, $length));
            $at += 16 + $length;
            if ($mask & $IGNORED) {
                delete $prefixes{$watch};
                next;
            }
            $new_folders{''} = 1 if $mask & $OVERFLOW;
            $new_folders{$path} = 1 if $mask & $IS_FOLDER and $mask & ($CREATE | $MOVED_TO);
            $answer .= "$mask " . substr($path, 1) . "\0";
        }
    }
    $! == $EAGAIN or exit 1;
    watch_all($_) for keys %new_folders;
    print "$answer\0";
}
