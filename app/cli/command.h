#pragma once

#include "probes/platform/tr.h"

#include <QStringList>
#include <map>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

// The one table of commands and options. The parser, --help, the man page and the completions are all made from it.
namespace gpuready {

namespace exit_status {
inline constexpr int sound = 0;
inline constexpr int error_found = 1;
inline constexpr int wrong_call = 2;
} // namespace exit_status

struct Option {
    QString name; // "--root", "-o,--output", or "NAME" for a positional one
    QString help;
    std::variant<bool*, std::optional<int>*, QString*, QStringList*> value;
    QString value_name = {}; // DIR is completed with folders; FILE and PATH, with files
    QStringList choices = {};
    bool required = false;
    std::map<QString, QString> synonyms = {}; // other words for some of the choices
    QStringList unlisted_choices = {};

    bool isPositional() const { return !name.startsWith('-'); }
    bool isFlag() const { return std::holds_alternative<bool*>(value); }
    bool repeats() const { return std::holds_alternative<QStringList*>(value); }
    QStringList spellings() const { return name.split(','); }
    QString placeholder() const { return isPositional() ? name : value_name; }
};

struct Example {
    QString arguments; // after the command's name
    QString purpose;
};

class Command {
public:
    Command(QString name, QString help) : name(std::move(name)), help(std::move(help)) {}
    virtual ~Command() = default;
    Q_DISABLE_COPY_MOVE(Command)

    // Its own, and --json.
    std::vector<Option> allOptions();
    virtual std::vector<Example> examples() const = 0;
    // Returns the exit status. A std::exception is printed as a wrong call.
    virtual int run() = 0;

    const QString name;
    const QString help;

protected:
    virtual std::vector<Option> options() = 0;

    bool m_json = false;
};

using Commands = std::vector<std::unique_ptr<Command>>;

// In the order that a newcomer needs them.
Commands allCommands();

[[noreturn]] void wrongCall(const QString& message);

// The option that chooses a goal, by its id or by the package that people install.
Option goalOption(const QString& name, const QString& help, QString& goal);
// The same for a command that installs packages. Programs such as Ollama are not offered, but get an answer.
Option packageGoalOption(const QString& name, const QString& help, QString& goal);

std::unique_ptr<Command> checkCommand();
std::unique_ptr<Command> planCommand();
std::unique_ptr<Command> setupCommand();
std::unique_ptr<Command> fixCommand();
std::unique_ptr<Command> testCommand();
std::unique_ptr<Command> watchCommand();
std::unique_ptr<Command> fitCommand();
std::unique_ptr<Command> explainCommand();
std::unique_ptr<Command> reportCommand();
std::unique_ptr<Command> compareCommand();
std::unique_ptr<Command> lookupCommand();
std::unique_ptr<Command> inspectCommand();
std::unique_ptr<Command> databaseCommand();
std::unique_ptr<Command> completionCommand();
std::unique_ptr<Command> manualCommand();

} // namespace gpuready
