#include "app/cli/command.h"

#include "app/fit/frameworks.h"
#include "db/catalog.h"
#include "db/names.h"

#include <stdexcept>

namespace gpuready {

std::vector<Option> Command::allOptions() {
    std::vector<Option> all = options();
    all.push_back({"--json", Tr::tr("Print one JSON document"), &m_json});
    return all;
}

Commands allCommands() {
    Commands commands;
    for (const auto make : {checkCommand, planCommand, setupCommand, fixCommand, testCommand, watchCommand, fitCommand,
                            explainCommand, reportCommand, compareCommand, lookupCommand, inspectCommand,
                            databaseCommand, completionCommand, manualCommand}) {
        commands.push_back(make());
    }
    return commands;
}

void wrongCall(const QString& message) {
    throw std::runtime_error(message.toStdString());
}

Option packageGoalOption(const QString& name, const QString& help, QString& goal) {
    const Catalog& catalog = currentCatalog();
    Option option{name, help, &goal, "NAME"};
    std::ranges::transform(catalog.goals, std::back_inserter(option.choices), &Goal::id);
    std::ranges::transform(catalog.engines, std::back_inserter(option.unlisted_choices), &EngineRow::id);
    for (const FrameworkPackage& row : catalog.framework_packages) {
        if (const auto framework = frameworkWith(row.name, catalog); framework && !option.choices.contains(row.name)) {
            option.synonyms[row.name] = idOf(*framework);
        }
    }
    return option;
}

Option goalOption(const QString& name, const QString& help, QString& goal) {
    Option option = packageGoalOption(name, help, goal);
    option.choices += std::exchange(option.unlisted_choices, {});
    return option;
}

} // namespace gpuready
