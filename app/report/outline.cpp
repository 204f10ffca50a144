#include "app/report/outline.h"

#include "app/model/product.h"
#include "app/model/result_text.h"
#include "app/planner/rendering.h"
#include "app/report/wording.h"
#include "db/names.h"
#include "probes/platform/tr.h"

#include <algorithm>

namespace gpuready {
namespace {

using Kind = Block::Kind;

// Leaves out a block with nothing in it, so that no heading stands over nothing.
void add(Block& parent, Block child) {
    const bool holds_others = child.kind == Kind::Section || child.kind == Kind::Appendix || child.kind == Kind::Folded;
    if (!child.children.empty() || !child.rows.empty() || (!holds_others && !child.text.isEmpty())) {
        parent.children.push_back(std::move(child));
    }
}

void addList(Block& parent, const QString& caption, const QStringList& lines) {
    Block list{Kind::Bullets};
    for (const QString& line : lines) {
        add(list, {isWebAddress(line) ? Kind::Link : Kind::Paragraph, line});
    }
    if (!list.children.empty()) {
        add(parent, {Kind::Caption, caption});
        add(parent, std::move(list));
    }
}

Block factsBlock(const std::vector<LabelledValue>& facts) {
    Block block{Kind::Facts};
    for (const LabelledValue& fact : facts) {
        block.rows.push_back({fact.label, fact.value});
    }
    return block;
}

void addSteps(Block& parent, const std::vector<Step>& steps, Shell shell) {
    Block choices{Kind::Bullets};
    Block sequence{Kind::Numbered};
    for (const Step& step : expanded(steps)) {
        const QString cautions = cautionsOf(step).join(", ").toLower();
        Block item{Kind::Paragraph, cautions.isEmpty() ? step.why : step.why + " (" + cautions + ")"};
        add(item, {Kind::Command, commandOf(step.action, shell)});
        if (const QString undo = commandOf(step.undo, shell); !undo.isEmpty()) {
            add(item, {Kind::Paragraph, Tr::tr("To undo it:")});
            add(item, {Kind::Command, undo});
        }
        add(step.alternative ? choices : sequence, std::move(item));
    }
    add(parent, std::move(choices));
    add(parent, std::move(sequence));
}

// `shown` holds the fixes that stand earlier in the report.
Block findingBlock(const Finding& finding, Shell shell, std::vector<std::vector<Step>>& shown) {
    Block block{.kind = Kind::Callout,
                .text = finding.summary + " (" + finding.id + ")",
                .label = wordFor(finding.severity),
                .tone = idOf(finding.severity)};
    addList(block, {}, finding.evidence);
    if (std::ranges::any_of(shown, [&](const auto& fix) { return areSameSteps(fix, finding.fix); })) {
        add(block, {Kind::Paragraph, Tr::tr("The steps above fix this too.")});
    } else if (!finding.fix.empty()) {
        add(block, {Kind::Caption, Tr::tr("What to do")});
        addSteps(block, finding.fix, shell);
        shown.push_back(finding.fix);
    }
    Block sources{Kind::Folded, Tr::tr("Sources")};
    addList(sources, {}, finding.sources);
    add(block, std::move(sources));
    return block;
}

Block findingsSection(const Assessment& assessment) {
    Block section{Kind::Section, Tr::tr("Findings")};
    std::vector<std::vector<Step>> shown;
    for (const FindingGroup& group : groupFindings(assessment.findings)) {
        Block cause = findingBlock(*group.cause, shellOf(assessment.snapshot), shown);
        Block consequences{Kind::Folded, Tr::tr("Related to this (%1)").arg(group.consequences.size())};
        for (const Finding* consequence : group.consequences) {
            add(consequences, findingBlock(*consequence, shellOf(assessment.snapshot), shown));
        }
        add(cause, std::move(consequences));
        add(section, std::move(cause));
    }
    if (section.children.empty()) {
        add(section, {Kind::Paragraph, Tr::tr("None.")});
    }
    return section;
}

Block stackSection(const Assessment& assessment) {
    const Snapshot& snapshot = assessment.snapshot;
    Block section{Kind::Section, Tr::tr("Stack")};
    Block chain{.kind = Kind::Table, .rows = {{Tr::tr("Layer"), Tr::tr("State"), Tr::tr("Found")}}};
    for (const StackLink& link : assessment.stack) {
        chain.rows.push_back({link.title, wordFor(link), link.detail});
    }
    add(section, std::move(chain));
    if (assessment.cuda_versions.any()) {
        add(section, {Kind::Caption, Tr::tr("CUDA versions")});
        add(section, factsBlock(cudaVersionFacts(assessment.cuda_versions)));
        add(section, {Kind::Paragraph, cudaVersionsNote()});
    }
    for (const Gpu& gpu : assessment.gpus) {
        add(section, {Kind::Caption, gpu.name});
        add(section, factsBlock(gpuFacts(gpu, snapshot)));
    }
    std::vector<LabelledValue> system = systemFacts(snapshot);
    system.push_back({Tr::tr("Environment"), snapshot.environments.empty()
                                                 ? Tr::tr("none found")
                                                 : environmentTitle(snapshot.environments[0])});
    add(section, {Kind::Caption, Tr::tr("Computer")});
    add(section, factsBlock(system));
    Block variables{Kind::Folded, Tr::tr("Variables")};
    add(variables, {Kind::Paragraph, variablesSentence(snapshot)});
    if (snapshot.variables) {
        add(variables, {Kind::Command, assignmentsOf(*snapshot.variables).join('\n')});
    }
    add(section, std::move(variables));
    return section;
}

Block abilitiesSection(const Assessment& assessment) {
    Block section{Kind::Appendix, Tr::tr("Abilities")};
    for (std::size_t gpu = 0; gpu < assessment.abilities.size(); ++gpu) {
        Block table{.kind = Kind::Table, .rows = {{Tr::tr("Ability"), Tr::tr("Support"), Tr::tr("Note")}}};
        for (const Ability& ability : assessment.abilities[gpu]) {
            table.rows.push_back({ability.title, titleOf(ability.support), ability.note});
        }
        if (table.rows.size() > 1) {
            add(section, {Kind::Caption, assessment.gpus.at(gpu).name});
            add(section, std::move(table));
        }
    }
    return section;
}

Block measurementsSection(const Assessment& assessment) {
    const Measurements& measurements = assessment.measurements;
    Block section{Kind::Appendix, Tr::tr("Measurements")};
    if (measurements.tests.empty()) {
        add(section, {Kind::Paragraph, Tr::tr("None: the live tests have not been run on this machine as it is now.")});
        return section;
    }
    if (measurements.started.isValid()) {
        add(section, {Kind::Paragraph, (measurements.cancelled ? Tr::tr("From the run of %1, which was stopped early.")
                                                               : Tr::tr("From the run of %1."))
                                           .arg(measurements.started.toString("yyyy-MM-dd HH:mm"))});
    }
    std::optional<QString> group;
    for (const TestResult& result : measurements.tests) {
        const ResultText text = textOf(result);
        if (group != text.group) {
            group = text.group;
            add(section, {Kind::Caption, text.group});
            add(section, {.kind = Kind::Table,
                          .rows = {{Tr::tr("Test"), Tr::tr("Status"), Tr::tr("Result"), Tr::tr("Remark")}}});
        }
        section.children.back().rows.push_back({text.title, text.status, text.value, text.remark});
    }
    for (const Plot& plot : plotsOf(measurements)) {
        if (!plot.charts.empty()) {
            section.children.push_back(
                {.kind = Kind::Figure, .text = plot.caption, .label = plot.title, .charts = plot.charts});
        }
    }
    return section;
}

Block planSection(const Plan& plan) {
    Block section{Kind::Appendix, Tr::tr("Plan for %1").arg(plan.goalTitle())};
    add(section, {Kind::Paragraph, plan.summary});
    add(section, {Kind::Paragraph, plan.confidence});
    addSteps(section, plan.steps, plan.shell);
    for (const TitledList& list : planAdvice(plan)) {
        addList(section, list.title, list.lines);
    }
    if (plan.instead) {
        add(section,
            {Kind::Paragraph, Tr::tr("To run language models on the GPU instead: %1").arg(plan.instead->summary)});
        addSteps(section, plan.instead->steps, plan.shell);
    }
    Block rejected{Kind::Folded, Tr::tr("Why not another build?")};
    addList(rejected, {}, rejectionsOf(plan));
    add(section, std::move(rejected));
    Block sources{Kind::Folded, Tr::tr("Sources")};
    addList(sources, {}, plan.sources);
    add(section, std::move(sources));
    return section;
}

} // namespace

Block replyOutlineOf(const Assessment& assessment) {
    const Shell shell = shellOf(assessment.snapshot);
    // A Paragraph, since a heading would shout in a reply.
    Block reply{Kind::Paragraph, assessment.headline_is_first_finding ? QString() : assessment.headline};
    std::vector<std::vector<Step>> shown;
    for (Finding finding : assessment.findings) {
        if (finding.caused_by.isEmpty()) {
            // Both would repeat the text.
            finding.evidence.clear();
            finding.fix = expanded(finding.fix);
            for (Step& step : finding.fix) {
                step.undo = {};
            }
            add(reply, findingBlock(finding, shell, shown));
        }
    }
    if (const Step& next = assessment.paste->next_step; next.hasAction()) {
        add(reply, {Kind::Paragraph, next.why});
        add(reply, {Kind::Command, commandOf(next.action, shell)});
    }
    add(reply, {Kind::Paragraph, Tr::tr("From GPU Ready, which judged the text and has not tested this computer.")});
    return reply;
}

Block outlineOf(const Assessment& assessment, QDate today) {
    Block report{Kind::Section, Tr::tr("GPU Ready report")};
    add(report, {.kind = Kind::Callout,
                 .text = assessment.headline,
                 .label = wordFor(assessment),
                 .tone = idOf(assessment.verdict)});
    if (!assessment.sample.isEmpty()) {
        add(report,
            {Kind::Caption, Tr::tr("This is a sample machine, not the user's computer: %1").arg(assessment.sample)});
    }
    add(report, {Kind::Caption, assessment.saved_report});
    add(report, findingsSection(assessment));
    add(report, stackSection(assessment));
    add(report, abilitiesSection(assessment));
    add(report, measurementsSection(assessment));
    add(report, planSection(assessment.plan));
    Block about{Kind::Section, Tr::tr("About this report")};
    add(about, {Kind::Paragraph, Tr::tr("Made on %1 by GPU Ready %2, with its database of %3.")
                                     .arg(today.toString(Qt::ISODate), productVersion(),
                                          assessment.catalog_date.toString(Qt::ISODate))});
    addList(about, {}, assessment.notices);
    add(report, std::move(about));
    return report;
}

} // namespace gpuready
