#include "app/assistant/goal_choices.h"

#include "app/fit/applications.h"
#include "app/fit/engines.h"
#include "app/planner/plan.h"
#include "db/catalog.h"
#include "probes/platform/tr.h"

#include <algorithm>

namespace gpuready {
namespace {

bool isOnMachine(const QString& goal, const Assessment& assessment) {
    return installedEngine(goal, assessment.snapshot) != nullptr ||
           std::ranges::count(assessment.applications, goal, &InstalledApplication::goal) > 0 ||
           std::ranges::any_of(assessment.installed, [&](const Build& build) { return idOf(build.framework) == goal; });
}

Plan planFor(const QString& goal, const Assessment& assessment, const Catalog& catalog) {
    return makePlan(assessment.snapshot, assessment.gpus, catalog, {.goal = goal, .environment = -1});
}

QString whyBlocked(const Plan& plan, const Assessment& assessment, const Catalog& catalog) {
    if (assessment.gpus.empty()) {
        return Tr::tr("Only on the CPU: no GPU was found");
    }
    if (std::ranges::none_of(assessment.gpus, &Gpu::isInCatalog)) {
        return Tr::tr("Not known to run: this GPU is not in the database");
    }
    const bool needs_framework =
        plan.goal != idOf(plan.framework) && catalog.goal(plan.goal) != nullptr && !hasOwnBuilds(plan.goal, catalog);
    if (needs_framework && !planFor(idOf(plan.framework), assessment, catalog).runs_on_gpu) {
        return Tr::tr("Needs %1, which can't use this GPU").arg(titleOf(plan.framework));
    }
    return Tr::tr("Not known to run on this GPU and system");
}

bool hasOwnGuide(const QString& goal, const Assessment& assessment, const Catalog& catalog) {
    const Application* application = catalog.application(goal);
    return application != nullptr && std::ranges::any_of(workingGpus(assessment.gpus), [&](int gpu) {
               return guidedWayFor(*application, assessment.gpus[gpu], hostOf(assessment.snapshot, nullptr)) != nullptr;
           });
}

} // namespace

std::vector<GoalChoice> goalChoices(const Assessment& assessment, const Catalog& catalog) {
    const std::vector<std::pair<QString, QString>> purposes{{"fastai", Tr::tr("A course or notebooks")},
                                                            {"transformers", Tr::tr("Hugging Face models")},
                                                            {"comfyui", Tr::tr("Images")},
                                                            {"ollama", Tr::tr("Local chat")},
                                                            {"faster-whisper", Tr::tr("Speech to text")}};
    std::vector<GoalChoice> choices;
    const auto add = [&](const auto& row) {
        const Plan plan = planFor(row.id, assessment, catalog);
        GoalChoice& choice = choices.emplace_back(GoalChoice{.goal = row.id, .title = row.title});
        if (!plan.runs_on_gpu && !hasOwnGuide(row.id, assessment, catalog)) {
            choice.state = GoalChoice::State::Blocked;
            choice.remark = whyBlocked(plan, assessment, catalog);
            choice.detail = plan.summary;
        } else if (isOnMachine(row.id, assessment)) {
            choice.state = GoalChoice::State::Installed;
            choice.remark = Tr::tr("Installed");
        } else {
            choice.remark = plan.runs_on_gpu ? Tr::tr("Can be set up") : Tr::tr("Only by its developers' own guide");
        }
    };
    std::ranges::for_each(catalog.goals, add);
    std::ranges::for_each(catalog.engines, add);
    auto place = choices.begin();
    for (const auto& [goal, purpose] : purposes) {
        if (const auto found = std::ranges::find(choices, goal, &GoalChoice::goal); found != choices.end()) {
            found->purpose = purpose;
            std::rotate(place++, found, std::next(found));
        }
    }
    return choices;
}

} // namespace gpuready
