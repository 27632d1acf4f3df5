package dev.troupe.workspace.script;

import dev.troupe.support.text.UserError;
import dev.troupe.workspace.script.Block.Form;
import dev.troupe.workspace.script.Block.Pipeline;
import dev.troupe.workspace.script.Block.Role;
import dev.troupe.workspace.script.Block.Stage;
import dev.troupe.workspace.script.Block.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Finds the statements and pipelines of a bash script. It expands nothing, and leaves finer faults for bash to report. */
final class BashParser {
    private static final List<String> CLOSERS = List.of("then", "elif", "else", "fi", "do", "done", "esac", "}");

    /** A longer operator comes before one that it starts with. */
    private static final List<String> REDIRECTIONS =
            List.of("<<<", "<<-", "<<", "<&", "<>", "<", "&>>", "&>", ">>", ">&", ">|", ">");

    private final BashLexer lexer;

    BashParser(String text) {
        this.lexer = new BashLexer(text, () -> block(Role.SUBSTITUTION));
    }

    /** @throws UserError if the text is not bash */
    Block parse() {
        Block script = block(Role.BODY);
        lexer.require(lexer.atEnd(), "a command");
        return script;
    }

    boolean endsInHereDocument() {
        return lexer.endsInHereDocument();
    }

    private Block block(Role role) {
        return lexer.nested(() -> {
            List<Statement> statements = new ArrayList<>();
            for (lexer.skipLines(); !endsBlock(); lexer.skipLines()) {
                statements.add(statement());
            }
            return new Block(role, statements);
        });
    }

    private boolean endsBlock() {
        return lexer.atEnd()
                || lexer.sees(")")
                || endsCaseArm()
                || CLOSERS.stream().anyMatch(lexer::seesKeyword);
    }

    private boolean endsCaseArm() {
        return lexer.sees(";;") || lexer.sees(";&");
    }

    private Statement statement() {
        List<Pipeline> pipelines = new ArrayList<>(List.of(pipeline(false)));
        while (lexer.sees("&&") || lexer.sees("||")) {
            boolean and = lexer.take("&&") || !lexer.take("||");
            lexer.skipLines();
            pipelines.add(pipeline(and));
        }
        boolean background = lexer.take("&");
        if (!background && !endsCaseArm()) {
            lexer.take(";");
        }
        return new Statement(pipelines, background);
    }

    private Pipeline pipeline(boolean afterAnd) {
        int start = lexer.position();
        boolean negated = false;
        while (lexer.seesKeyword("!") || lexer.seesKeyword("time")) {
            negated ^= lexer.take("!");
            if (lexer.takeKeyword("time")) {
                lexer.skipBlanks();
                lexer.takeKeyword("-p");
            }
            lexer.skipBlanks();
        }
        List<Stage> stages = new ArrayList<>(List.of(stage()));
        while (!lexer.sees("||") && (lexer.take("|&") || lexer.take("|"))) {
            lexer.skipLines();
            stages.add(stage());
        }
        return new Pipeline(start, negated, afterAnd, stages);
    }

    private Stage stage() {
        int start = lexer.position();
        List<Block> blocks = new ArrayList<>();
        List<String> words = new ArrayList<>();
        List<String> loopWords = new ArrayList<>();
        Form form = compound(blocks, loopWords);
        int end = lexer.position();
        for (lexer.skipBlanks(); ; lexer.skipBlanks()) {
            if (form != Form.SIMPLE && endsBlock()) {
                break;
            } else if (lexer.seesWord()) {
                String word = lexer.word(blocks);
                if (!(word.matches("\\d+") && (lexer.sees("<") || lexer.sees(">")))) {
                    words.add(word);
                }
            } else if (words.size() == 1 && lexer.sees("(")) {
                functionBody(blocks);
                words.clear();
                form = Form.OTHER;
            } else if (!redirection(words, blocks)) {
                break;
            }
            end = lexer.position();
        }
        lexer.require(end > start, "a command");
        return new Stage(start, end, form, form == Form.SIMPLE ? words : loopWords, blocks);
    }

    /** The file of a {@code <} joins the words, because a shell takes it for its script. */
    private boolean redirection(List<String> words, List<Block> blocks) {
        for (String operator : REDIRECTIONS) {
            if (lexer.take(operator)) {
                lexer.skipBlanks();
                String target = lexer.word(blocks);
                if (operator.equals("<<") || operator.equals("<<-")) {
                    lexer.expectHereDocument(target, operator.equals("<<-"));
                } else if (operator.equals("<") && !words.isEmpty()) {
                    words.add(target);
                }
                return true;
            }
        }
        return false;
    }

    private Form compound(List<Block> blocks) {
        return compound(blocks, new ArrayList<>());
    }

    /** Takes a compound command if one starts here. */
    private Form compound(List<Block> blocks, List<String> loopWords) {
        if (lexer.takeArithmetic()) {
            return Form.OTHER;
        } else if (lexer.take("(")) {
            blocks.add(block(Role.BODY));
            lexer.require(lexer.take(")"), "')'");
            return Form.SUBSHELL;
        } else if (lexer.takeKeyword("{")) {
            blocks.add(blockUpTo("}", Role.BODY));
            return Form.GROUP;
        } else if (lexer.takeKeyword("if")) {
            conditional(blocks);
            return Form.BRANCH;
        } else if (lexer.takeKeyword("case")) {
            caseArms(blocks);
            return Form.BRANCH;
        } else if (lexer.takeKeyword("while") || lexer.takeKeyword("until")) {
            blocks.add(blockUpTo("do", Role.CONDITION));
            blocks.add(blockUpTo("done", Role.BODY));
        } else if (lexer.takeKeyword("for") || lexer.takeKeyword("select")) {
            forLoop(blocks, loopWords);
            return Form.FOR;
        } else if (lexer.takeKeyword("[[")) {
            test(blocks);
        } else if (lexer.takeKeyword("function")) {
            lexer.skipBlanks();
            lexer.word(blocks);
            functionBody(blocks);
        } else if (lexer.takeKeyword("coproc")) {
            coprocess(blocks);
        } else {
            return Form.SIMPLE;
        }
        return Form.OTHER;
    }

    private Block blockUpTo(String keyword, Role role) {
        Block block = block(role);
        lexer.require(lexer.takeKeyword(keyword), "'" + keyword + "'");
        return block;
    }

    private void conditional(List<Block> blocks) {
        do {
            blocks.add(blockUpTo("then", Role.CONDITION));
            blocks.add(block(Role.BODY));
        } while (lexer.takeKeyword("elif"));
        if (lexer.takeKeyword("else")) {
            blocks.add(block(Role.BODY));
        }
        lexer.require(lexer.takeKeyword("fi"), "'fi'");
    }

    private void caseArms(List<Block> blocks) {
        lexer.skipBlanks();
        lexer.word(blocks);
        lexer.skipLines();
        lexer.require(lexer.takeKeyword("in"), "'in'");
        for (lexer.skipLines(); !lexer.takeKeyword("esac"); lexer.skipLines()) {
            lexer.take("(");
            do {
                lexer.skipBlanks();
                lexer.word(blocks);
                lexer.skipBlanks();
            } while (lexer.take("|"));
            lexer.require(lexer.take(")"), "')'");
            blocks.add(block(Role.BODY));
            lexer.require(
                    Stream.of(";;&", ";;", ";&").anyMatch(lexer::take) || lexer.seesKeyword("esac"), "';;' or 'esac'");
        }
    }

    private void forLoop(List<Block> blocks, List<String> words) {
        lexer.skipBlanks();
        if (!lexer.takeArithmetic()) {
            words.add(lexer.word(blocks));
            lexer.skipLines();
            if (lexer.takeKeyword("in")) {
                for (lexer.skipBlanks(); lexer.seesWord(); lexer.skipBlanks()) {
                    words.add(lexer.word(blocks));
                }
            }
        }
        lexer.skipBlanks();
        lexer.take(";");
        lexer.skipLines();
        boolean braces = lexer.takeKeyword("{");
        lexer.require(braces || lexer.takeKeyword("do"), "'do'");
        blocks.add(blockUpTo(braces ? "}" : "done", Role.BODY));
    }

    private void test(List<Block> blocks) {
        for (lexer.skipLines(); !lexer.takeKeyword("]]"); lexer.skipLines()) {
            if (lexer.seesWord()) {
                lexer.word(blocks);
            } else {
                lexer.require(Stream.of("&", "|", "(", ")", "<", ">", ";").anyMatch(lexer::take), "']]'");
            }
        }
    }

    private void functionBody(List<Block> blocks) {
        lexer.skipBlanks();
        if (lexer.take("(")) {
            lexer.skipBlanks();
            lexer.require(lexer.take(")"), "')'");
        }
        lexer.skipLines();
        lexer.require(lexer.nested(() -> compound(blocks)) != Form.SIMPLE, "the body of the function");
    }

    /** Its first word is a name if a compound command follows, and otherwise the start of a simple one. */
    private void coprocess(List<Block> blocks) {
        lexer.skipBlanks();
        if (lexer.nested(() -> compound(blocks)) == Form.SIMPLE) {
            lexer.word(blocks);
            lexer.skipBlanks();
            lexer.nested(() -> compound(blocks));
        }
    }
}
