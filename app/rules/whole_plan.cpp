#include "app/rules/whole_plan.h"

#include "app/fit/fit.h"
#include "app/fit/frameworks.h"
#include "app/planner/driver_steps.h"
#include "app/planner/plan.h"
#include "app/planner/windows_steps.h"
#include "db/catalog.h"
#include "db/finding_ids.h"

#include <algorithm>

namespace gpuready {
namespace {

bool changesVariables(const Step& step) {
    return std::holds_alternative<ChangeVariables>(step.action);
}

bool refersToPlan(const Step& step) {
    return std::holds_alternative<FollowPlan>(step.action);
}

// An error of the environment whose own steps fix it, and leave the build as it is.
bool isRepairable(const Finding& finding, const Catalog& catalog) {
    const auto repairs = [](const Step& step) { return step.hasAction() && !step.alternative; };
    return catalog.layerOf(finding.id) <= Layer::AddOns && std::ranges::any_of(finding.fix, repairs) &&
           std::ranges::none_of(finding.fix, refersToPlan);
}

// The machine with the planned build and variables, as far as the system's rules look.
Snapshot afterInstalling(Snapshot snapshot, const Plan& plan, const Catalog& catalog) {
    if (!plan.keeps_build) {
        const Package core{.name = packagesOf(plan.framework, catalog).first(),
                           .version = plan.build->version + '+' + plan.build->variant};
        snapshot.environments = {{.python = plan.python, .packages = std::vector{core}}};
    }
    for (const auto& [name, value] : plan.env) {
        (snapshot.variables ? *snapshot.variables : snapshot.variables.emplace())[name] = value;
    }
    return snapshot;
}

bool belongsInPlan(const Finding& finding, const Plan& plan, const RuleInput& facts, bool changes_driver) {
    static const QStringList weighty{finding_id::igpu_selected, finding_id::driver_too_old, finding_id::override_wrong};
    const Layer layer = facts.catalog.layerOf(finding.id);
    const bool is_served = !finding.gpu || servesVendor(plan.build->runtime, facts.gpus[*finding.gpu].vendor);
    // A new kernel or driver is judged once it runs.
    const bool is_replaced = changes_driver && layer == Layer::Driver;
    return is_served && !is_replaced && finding.id != finding_id::gpu_unsupported &&
           (finding.severity == Severity::Error ||
            (finding.severity == Severity::Warning && weighty.contains(finding.id)));
}

// The steps of these fixes that the plan lacks. A fix that it has whole adds no second restart.
std::vector<Step> stepsBeyond(const Plan& plan, const std::vector<Finding>& findings) {
    std::vector<Step> added;
    for (const Finding& finding : findings) {
        std::vector<Step> fix = finding.fix;
        std::erase_if(fix, [&](const Step& step) {
            const auto is_it = [&](const Step& other) { return isSameStep(step, other); };
            return step.alternative ||
                   (!step.reboot && (std::ranges::any_of(plan.steps, is_it) || std::ranges::any_of(added, is_it)));
        });
        if (!std::ranges::all_of(fix, &Step::reboot) || std::ranges::none_of(plan.steps, &Step::reboot)) {
            added.insert(added.end(), fix.begin(), fix.end());
        }
    }
    return added;
}

void addSystemSteps(Plan& plan, std::vector<Step> steps) {
    // A restart would undo the variables, so they come last.
    std::ranges::stable_partition(steps, std::not_fn(changesVariables));
    for (const Step& step : steps) {
        if (const auto* variables = std::get_if<ChangeVariables>(&step.action)) {
            for (const auto& [name, value] : variables->changes) {
                if (value && name != u"LD_LIBRARY_PATH" && !variables->prepends) {
                    plan.env[name] = *value;
                }
            }
        }
    }
    plan.steps.insert(plan.firstEnvironmentStep(), steps.begin(), steps.end());
    plan.system_steps += steps.size();
}

// Before the test, where the plan ends in one.
void addRepairs(Plan& plan, const std::vector<Finding>& errors) {
    const std::vector<Step> repairs = stepsBeyond(plan, errors);
    plan.steps.insert(plan.steps.empty() ? plan.steps.end() : std::prev(plan.steps.end()), repairs.begin(),
                      repairs.end());
}

} // namespace

Plan wholePlan(const RuleInput& facts, const std::vector<Finding>& findings, PlanRequest request) {
    std::vector<Finding> of_environment = findings;
    std::erase_if(of_environment, [&](const Finding& finding) {
        return finding.severity != Severity::Error || facts.catalog.layerOf(finding.id) < Layer::Runtime;
    });
    request.keep_if_current = std::ranges::all_of(
        of_environment, [&](const Finding& finding) { return isRepairable(finding, facts.catalog); });
    request.needs_repair = request.keep_if_current && !of_environment.empty();
    Plan plan = makePlan(facts.snapshot, facts.gpus, facts.catalog, request);
    if (!plan.runs_on_gpu || plan.build == nullptr) {
        if (plan.keeps_build || plan.already_installed) {
            addRepairs(plan, of_environment);
        }
        return plan;
    }

    const Snapshot after = afterInstalling(facts.snapshot, plan, facts.catalog);
    const RuleInput later{after, facts.gpus, facts.catalog, facts.measurements};
    const bool is_held_back = std::ranges::count(plan.steps, held_back_step, &Step::id) > 0;
    std::vector<Finding> remaining = systemFindings(later);
    std::ranges::move(settingFindings(later, *plan.build), std::back_inserter(remaining));
    std::erase_if(remaining, [&](const Finding& finding) {
        return !belongsInPlan(finding, plan, facts, plan.needs.contains("driver") && !is_held_back);
    });
    const auto frees_driver = [&](const Finding& finding) {
        return facts.catalog.layerOf(finding.id) == Layer::Driver && !finding.fix.empty();
    };
    if (std::ranges::any_of(remaining, frees_driver)) {
        plan.system_steps -= std::erase_if(plan.steps, [](const Step& step) { return step.id == held_back_step; });
    }
    // No new build gets round these.
    std::ranges::copy_if(findings, std::back_inserter(remaining), [](const Finding& finding) {
        static const QStringList ids{finding_id::library_conflict, finding_id::python_unsupported,
                                     finding_id::blaslt_unsupported};
        return ids.contains(finding.id) && std::ranges::all_of(finding.fix, changesVariables);
    });
    std::ranges::copy_if(findings, std::back_inserter(remaining), [&](const Finding& finding) {
        return std::ranges::count(finding.fix, old_runtime_step, &Step::id) > 0;
    });
    addSystemSteps(plan, stepsBeyond(plan, remaining));
    if (plan.keeps_build) {
        addRepairs(plan, of_environment);
    }
    return plan;
}

} // namespace gpuready
