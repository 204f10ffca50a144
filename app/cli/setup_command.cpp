#include "app/assistant/source.h"
#include "app/cli/installing.h"
#include "app/cli/wanted.h"
#include "db/catalog.h"

namespace gpuready {
namespace {

class SetupCommand : public Command {
public:
    SetupCommand() : Command("setup", Tr::tr("Make a new environment for what you want to run, and test it")) {}

    std::vector<Option> options() override {
        return {{"DIR", Tr::tr("A new or empty folder for the environment"), &m_request.folder, {}, {}, true},
                packageGoalOption("--framework,--goal", Tr::tr("The framework or application; by default pytorch"),
                                  m_wanted.goal),
                m_wanted.projectOption(),
                m_wanted.packagesOption(),
                m_wanted.sourcesOption(),
                {"--python", Tr::tr("The Python to use, such as 3.12; by default one that fits"), &m_request.python,
                 "VERSION"},
                {"--installer", Tr::tr("By default uv if you have it, else pip"), &m_installer, "NAME", {"pip", "uv"}},
                {"--wheels", Tr::tr("Install from this folder of wheels, with no network"), &m_request.wheels, "DIR"},
                {"--root", Tr::tr("Choose the build for a captured machine or a saved .json report"),
                 &m_request.machine.root, "PATH"},
                {"--dry-run", Tr::tr("Show the commands, and change nothing"), &m_consent.dry_run},
                {"-y,--yes", Tr::tr("Start without asking"), &m_consent.agreed}};
    }

    std::vector<Example> examples() const override {
        return {{"~/pytorch-env", Tr::tr("See the commands, agree, and get a tested PyTorch")},
                {"~/course --goal fastai", Tr::tr("The same with fastai and Jupyter")},
                {".venv --project .", Tr::tr("Install what the project in this folder needs")},
                {".venv --framework jax --python 3.12 --yes", Tr::tr("Set up JAX from a script")}};
    }

    int run() override {
        m_request.installer = fromId<Installer>(m_installer);
        const PlanRequest wanted = m_wanted.request();
        m_request.goal = wanted.goal.isEmpty() ? m_request.goal : wanted.goal;
        m_request.requirements = wanted.requirements;
        m_request.project = wanted.project;
        m_request.builds_sources = wanted.builds_sources;
        const Assessment machine = openSource({m_request.machine}, currentCatalog());
        return proposeAndRun(planSetup(machine.snapshot, currentCatalog(), m_request), machine.notices, m_consent,
                             m_json);
    }

private:
    SetupRequest m_request;
    Wanted m_wanted;
    QString m_installer;
    Consent m_consent;
};

} // namespace

std::unique_ptr<Command> setupCommand() {
    return std::make_unique<SetupCommand>();
}

} // namespace gpuready
