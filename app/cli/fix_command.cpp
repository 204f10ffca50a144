#include "app/assistant/next_step.h"
#include "app/assistant/source.h"
#include "app/cli/installing.h"
#include "app/cli/printing.h"
#include "app/cli/wanted.h"
#include "app/report/document.h"
#include "app/report/document_parts.h"
#include "app/setup/backup.h"
#include "app/setup/folder.h"
#include "app/setup/space.h"
#include "db/catalog.h"

namespace gpuready {
namespace {

class FixCommand : public Command {
public:
    FixCommand() : Command("fix", Tr::tr("Repair an environment's packages, in a way that can be undone")) {}

    std::vector<Option> options() override {
        return {
            {"--python", Tr::tr("The interpreter or environment folder to repair"), &m_request.machine.python, "PATH"},
            packageGoalOption("--goal", Tr::tr("What it is to run; by default what is installed"), m_wanted.goal),
            m_wanted.projectOption(),
            m_wanted.packagesOption(),
            m_wanted.sourcesOption(),
            {"--wheels", Tr::tr("Install from this folder of wheels, with no network"), &m_request.wheels, "DIR"},
            {"--root", Tr::tr("Choose the build for a captured machine or a saved .json report"),
             &m_request.machine.root, "PATH"},
            {"--dry-run", Tr::tr("Show the changes, and change nothing"), &m_consent.dry_run},
            {"-y,--yes", Tr::tr("Start without asking"), &m_consent.agreed},
            {"--undo", Tr::tr("Put the environment back as it was before its last repair"), &m_undo},
            {"--delete-copy", Tr::tr("Free the disk space of the copy that --undo needs"), &m_deletes_copy}};
    }

    std::vector<Example> examples() const override {
        return {{"--python ~/ComfyUI/venv", Tr::tr("See the changes, agree, and get a tested environment")},
                {"--undo --python ~/ComfyUI/venv", Tr::tr("Take that back")}};
    }

    int run() override {
        if (m_undo && m_deletes_copy) {
            wrongCall(Tr::tr("--undo and --delete-copy can't be combined."));
        }
        if (!m_request.machine.root.isEmpty() && m_request.machine.python.isEmpty()) {
            wrongCall(Tr::tr("With --root, name the environment on this computer with --python."));
        }
        const Assessment assessment = openSource({m_request.machine}, currentCatalog(), m_wanted.request());
        if (m_undo || m_deletes_copy) {
            return useCopy(assessment.snapshot);
        }
        if (repairStepsOf(assessment.plan).empty() || assessment.plan.optional) {
            return leaveAlone(assessment);
        }
        if (!m_request.machine.root.isEmpty()) {
            requireEnvironmentOfThisComputer(assessment.snapshot);
        }
        return proposeAndRun(planRepair(assessment, currentCatalog(), m_request), assessment.notices, m_consent,
                             m_json);
    }

private:
    // A capture's own environment has the paths of another computer.
    void requireEnvironmentOfThisComputer(const Snapshot& snapshot) const {
        if (snapshot.environments.front().path !=
            openSource({{.python = m_request.machine.python}}, currentCatalog()).snapshot.environments.front().path) {
            wrongCall(Tr::tr("%1 is part of the captured machine, and can't be repaired here.")
                          .arg(m_request.machine.python));
        }
    }

    void tell(const char* status, const QString& message, Json document = emptyDocument()) const {
        document["fix"] = {{"status", status}, {"message", message}};
        m_json ? printRaw(documentText(document)) : printParagraph(message);
    }

    int leaveAlone(const Assessment& assessment) const {
        tell("unchanged", whyNoRepair(assessment), Json::parse(jsonDocument(assessment, false).toStdString()));
        if (!m_json) {
            printVerdict(assessment);
            printFindings(assessment);
        }
        return exitStatusOf(assessment.findings);
    }

    int useCopy(const Snapshot& snapshot) const {
        const QString folder =
            snapshot.environments.empty() ? QString() : resolvedPath(snapshot.environments.front().path);
        if (folder.isEmpty() || !hasCopy(folder)) {
            wrongCall(Tr::tr("%1 has no copy from a repair. If you mean another environment, name it with --python.")
                          .arg(folder.isEmpty() ? Tr::tr("This computer") : folder));
        }
        const QString size = sizeText(copyBytes(folder));
        if (m_consent.dry_run) {
            tell("planned", m_undo ? Tr::tr("This puts %1 back as it was before its last repair.").arg(folder)
                                   : Tr::tr("This deletes the copy of %1, which takes %2.").arg(folder, size));
        } else if (m_undo) {
            Backup(folder).undo();
            tell("undone", Tr::tr("%1 is as it was before its last repair.").arg(folder));
        } else {
            Backup(folder).deleteCopy();
            tell("deleted", Tr::tr("The copy of %1 was deleted, which frees %2.").arg(folder, size));
        }
        return exit_status::sound;
    }

    SetupRequest m_request;
    Wanted m_wanted;
    Consent m_consent;
    bool m_undo = false;
    bool m_deletes_copy = false;
};

} // namespace

std::unique_ptr<Command> fixCommand() {
    return std::make_unique<FixCommand>();
}

} // namespace gpuready
