#pragma once

#include "app/model/step.h"
#include "db/names.h"
#include "db/rows.h"
#include "probes/project/project.h"

#include <map>

namespace gpuready {

// A new environment at a place that the user has chosen, and what this computer has to make it with.
struct NewEnvironment {
    QString folder;
    QString base_interpreter; // empty when uv has to supply the Python
    QString uv;               // empty when venv and pip do the work
    QString wheels;           // a folder to install from, with no network
};

struct PlanRequest {
    QString goal;                       // by default the installed framework, else PyTorch
    std::optional<Installer> installer; // by default what the environment uses
    int environment = 0;                // index into the Snapshot's; one that it lacks means a new environment
    bool keep_if_current = false;       // when the planned build is installed already, only verify it
    QStringList requirements;           // besides those of the goal, as in PEP 508
    std::optional<NewEnvironment> new_environment;
    std::shared_ptr<const Project> project; // in place of a goal
    bool builds_sources = false;            // packages that have no wheel may be built
    bool needs_repair = false;              // the installed build runs only after steps that the caller adds
};

// Where a plan departs from a project's files, or from what is installed.
struct Change {
    enum class Cause { CannotRun, Python, NeedsCompiler, Other };

    QString package;
    QString from; // a version or a specifier
    QString to;   // "any" for a pin that is freed; empty for what is left out
    QString why;
    Cause cause = Cause::Other;
    std::optional<ProjectLine> line;
};

struct RejectedBuild {
    QString build;
    QString reason;
};

// The id of a step that fetches an application from its makers. GPU Ready only ever shows it.
inline const QString application_step = "application";

struct Plan {
    QString goal; // for a project, its framework
    Framework framework{};
    bool runs_on_gpu = false;
    const Build* build = nullptr;  // where nothing runs on the GPU, one for the CPU; null where there is none
    QString summary;               // one plain sentence
    QString confidence;            // how sure the choice is, as a sentence
    QStringList needs;             // what must change first: "driver", "python", "packages"
    std::vector<Step> steps;       // in order, the last one verifies
    std::vector<Install> installs; // those among the steps, or that a new environment would need
    std::map<QString, QString> env;
    std::vector<RejectedBuild> rejected;
    QStringList upgrades;     // optional changes that would allow a much newer build
    QStringList alternatives; // what does run, where this framework doesn't
    QStringList left_out;     // GPUs that the build does not serve, each with its reason
    QStringList notes;        // risks and limits
    QStringList sources;
    QStringList requirements;        // from the build's index
    QStringList pypi_requirements;   // installed afterwards
    bool lacks_requirements = false; // the environment does not have all that was asked for besides the framework
    bool already_installed = false;
    bool optional = false;        // the installed build works, and the steps would only replace it
    QString python;               // the version that it is for, "3.12"; empty when any of the build's will do
    Shell shell{};                // of the machine that it is for
    std::size_t system_steps = 0; // how many of the first steps change the system, and not the environment
    std::optional<Step> wsl_way;  // set on Windows when WSL2 is the better way
    QString title;                // of the goal or the project
    PlanRequest request;
    std::vector<Change> changes;
    QStringList missing; // of what was asked for besides the framework, those that the environment lacks
    std::map<QString, QStringList> hashes; // that the project gives for one of the pypi_requirements
    bool keeps_build = false;              // the installed one stays
    bool in_new_environment = false;
    QString left_behind;                         // the note that names the packages which a new environment will lack
    std::optional<ChangeVariables> library_path; // that the application needs to find its libraries
    QString
        engine_backend; // for an engine, which has no framework and no Build: "cuda", "rocm", "vulkan", "sycl", "cpu"
    std::shared_ptr<const Plan> instead; // that of an engine which can use a GPU that no framework can

    QString goalTitle() const { return request.project ? titleOf(framework) : title; }
    std::vector<Step> systemSteps() const { return {steps.begin(), firstEnvironmentStep()}; }
    std::vector<Step> environmentSteps() const { return {firstEnvironmentStep(), steps.end()}; }
    std::vector<Step>::const_iterator firstEnvironmentStep() const {
        return steps.begin() + static_cast<std::ptrdiff_t>(system_steps);
    }
};

} // namespace gpuready
