#include "app/cli/completion.h"
#include "app/cli/help.h"
#include "app/cli/parser.h"
#include "app/model/step.h"
#include "app/planner/rendering.h"
#include "tests/support/machine_folder.h"
#include "tests/support/missing_tool.h"
#include "tests/support/paths.h"
#include "tests/support/printers.h"

#include <QProcess>
#include <QRegularExpression>
#include <QStandardPaths>

namespace gpuready {
namespace {

using testing::Not;

// Both outputs. The program runs in a folder that holds "a folder" and "a.json".
QString outputOf(const QString& program, const QStringList& arguments) {
    const QTemporaryDir folder;
    test::writeFile(folder.filePath("a folder/x"), "");
    test::writeFile(folder.filePath("a.json"), "");
    QProcess process;
    process.setProcessChannelMode(QProcess::MergedChannels);
    process.setWorkingDirectory(folder.path());
    process.setStandardInputFile(QProcess::nullDevice());
    process.start("env", QStringList{"HOME=" + folder.filePath("a folder"), program} + arguments);
    process.waitForFinished(120'000);
    return QString(process.readAll()).trimmed();
}

bool lacks(const char* program) {
    return QStandardPaths::findExecutable(program).isEmpty();
}

// Typed words, and what Tab offers after them.
const std::vector<std::pair<QString, QString>> completions{{"gpuready se", "setup"},
                                                           {"gpuready --ro", "--root"},
                                                           {"gpuready plan te", "tensorflow"},
                                                           {"gpuready setup --fr", "--framework"},
                                                           {"gpuready setup x --framework j", "jax"},
                                                           {"gpuready setup a", "a folder"},
                                                           {"gpuready report -o a.", "a.json"},
                                                           {"gpuready db im", "import"},
                                                           {"gpuready db import a.", "a.json"}};

TEST(Help, EveryOptionIsInTheHelpTheManPageAndTheCompletions) {
    const Commands commands = allCommands();
    const QString overview = outputOf(test::buildPath("bin/gpuready"), {"--help"});
    const QString page = manPage(commands, "2026-01-01").remove('\\');
    for (const auto& command : commands) {
        EXPECT_THAT(overview, HasText("  " + command->name));
        const QString help = outputOf(test::buildPath("bin/gpuready"), {command->name, "--help"});
        EXPECT_THAT(help.section("Examples", 1), HasText("gpuready " + command->name));
        for (const Option& option : command->allOptions()) {
            const QString name = option.spellings().back();
            EXPECT_THAT((QStringList{help, page}), testing::Each(HasText(name)));
            if (!option.isPositional()) {
                EXPECT_THAT((QStringList{bashCompletion(commands), zshCompletion(commands)}),
                            testing::Each(HasText(name)));
                EXPECT_THAT(fishCompletion(commands), HasText("-l " + name.mid(2)));
            }
        }
    }
}

TEST(Help, OffersOllamaOnlyWhereItIsServed) {
    const QString program = test::buildPath("bin/gpuready");
    EXPECT_THAT(outputOf(program, {"plan", "--help"}), HasText("ollama"));
    for (const char* command : {"setup", "fix"}) {
        EXPECT_THAT(outputOf(program, {command, "--help"}), testing::AllOf(HasText("comfyui"), Not(HasText("ollama"))));
    }
    const test::MachineFolder machine("rtx-3060");
    EXPECT_THAT(outputOf(program, {"setup", "new", "--goal", "ollama", "--root", machine.root()}).simplified(),
                HasText("can't be set up for you"));
}

TEST(Help, EveryExampleParses) {
    for (const auto& command : allCommands()) {
        for (const Example& example : command->examples()) {
            const QString arguments = example.arguments.section(QRegularExpression("[|>]"), 0, 0);
            EXPECT_NO_THROW(parseOptions(*command, QProcess::splitCommand(arguments))) << arguments.toStdString();
        }
    }
}

TEST(Help, TheManPageHasNoWarnings) {
    if (lacks("groff")) {
        SKIP_FOR_MISSING_TOOL("groff is not installed");
    }
    EXPECT_EQ(outputOf("groff", {"-man", "-Tutf8", "-ww", "-z", test::buildPath("share/man/man1/gpuready.1")}), "");
}

TEST(Completion, WorksInBash) {
    const QString script = bashCompletion(allCommands()) + R"(COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _gpuready gpuready "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; printf '%s\n' "${COMPREPLY[@]}")";
    for (const auto& [typed, offered] : completions) {
        EXPECT_EQ(outputOf("bash", QStringList{"-c", script, "bash"} + typed.split(' ')), offered);
    }
}

TEST(Completion, WorksInFish) {
    if (lacks("fish")) {
        SKIP_FOR_MISSING_TOOL("fish is not installed");
    }
    for (const auto& [typed, offered] : completions) {
        const QString script = fishCompletion(allCommands()) + "complete -C " + shellWord(typed, Shell::Posix);
        EXPECT_THAT(outputOf("fish", {"-c", script}), HasText(offered)) << typed.toStdString();
    }
}

TEST(Completion, IsValidZsh) {
    if (lacks("zsh")) {
        SKIP_FOR_MISSING_TOOL("zsh is not installed");
    }
    EXPECT_EQ(outputOf("zsh", {"-fnc", zshCompletion(allCommands())}), "");
}

TEST(Colour, IsOnlyForATerminalThatWantsIt) {
    const test::MachineFolder machine("nvidia-no-driver");
    const QStringList check{test::buildPath("bin/gpuready"), "check", "--root", machine.root()};
    const auto on_terminal = [&](const QStringList& variables) {
        const QStringList script{"-c", "import pty, sys; pty.spawn(sys.argv[1:])", "env", "-u", "NO_COLOR"};
        return outputOf("/usr/bin/python3", script + variables + check);
    };
    EXPECT_THAT(on_terminal({"TERM=xterm"}), HasText("\x1b[31m[x]"));
    for (const QString& plain : {on_terminal({"TERM=xterm", "NO_COLOR=1"}), on_terminal({"TERM=dumb"}),
                                 outputOf("env", QStringList{"TERM=xterm"} + check)}) {
        EXPECT_THAT(plain, testing::AllOf(HasText("[x]  Driver"), Not(HasText("\x1b"))));
    }
}

} // namespace
} // namespace gpuready
