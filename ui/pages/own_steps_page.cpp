#include "ui/pages/own_steps_page.h"

#include "app/model/plain_versions.h"
#include "app/planner/batch.h"
#include "ui/desktop.h"
#include "ui/tones.h"
#include "ui/widgets/lists.h"
#include "ui/widgets/terminal_help.h"

#include <QClipboard>
#include <QGuiApplication>
#include <algorithm>

namespace gpuready {
namespace {

constexpr std::chrono::seconds look_interval(10);

QString copyTitle(const Batch& batch) {
    if (batch.first == batch.last) {
        return batch.is_whole ? OwnStepsPage::tr("Copy the command")
                              : OwnStepsPage::tr("Copy the command of step %1").arg(batch.first);
    }
    return batch.is_whole ? OwnStepsPage::tr("Copy all commands")
                          : OwnStepsPage::tr("Copy steps %1 to %2").arg(batch.first).arg(batch.last);
}

QString wayBack(const Task& task, const Assessment& assessment) {
    if (std::ranges::any_of(task.steps, &Step::reboot)) {
        return OwnStepsPage::tr("After the restart, open GPU Ready again: it goes on from here.");
    }
    return task.then || assessment.measurements.outcome() == RunOutcome::Failed
               ? OwnStepsPage::tr("Then come back, and press the blue button.")
               : OwnStepsPage::tr("GPU Ready notices when they have worked, and goes on.");
}

} // namespace

OwnStepsPage::OwnStepsPage(WindowState& window_state) : StepPage(window_state, GuideStep::Install) {
    m_looking.setObjectName("looking");
    m_looking.setParent(this);
    m_looking.setInterval(look_interval);
    connect(&m_looking, &QTimer::timeout, &window_state, &WindowState::checkQuietly);
}

void OwnStepsPage::showEvent(QShowEvent* event) {
    m_looking.start();
    StepPage::showEvent(event);
}

void OwnStepsPage::hideEvent(QHideEvent* /*event*/) {
    m_looking.stop();
}

void OwnStepsPage::presentAssessment(const Assessment& assessment) {
    const Plan& plan = assessment.plan;
    const std::vector<Step>& steps = state().task().steps;
    const bool is_broken = assessment.verdict == Verdict::Broken;
    setHeading(is_broken || plan.already_installed ? assessment.headline : withVariantsInWords(plan.summary),
               tr("These steps are yours to do.") + ' ' + wayBack(state().task(), assessment),
               is_broken ? std::optional(Tone::Bad) : std::nullopt);
    addFixedProblems(contentArea(), state().fixed());

    const Batch batch = firstBatchOf(steps, plan.shell);
    if (std::ranges::any_of(steps, &Step::hasAction)) {
        QVBoxLayout* card = addCard(contentArea(), tr("Never used a terminal?"));
        card->addWidget(makeLabel(terminalHelp(plan.shell, std::ranges::any_of(steps, &Step::root))));
        addTerminalButtons(card, copyTitle(batch), batch.text);
    }
    addSteps(addCard(contentArea(),
                     std::ranges::all_of(steps, &Step::alternative) ? tr("What you can do") : tr("What to do")),
             steps, plan.shell, "own");
    if (!is_broken && !plan.confidence.isEmpty() && !plan.engine_backend.isEmpty()) {
        contentArea()->addWidget(makeMarkedLabel(Tone::Info, plan.confidence));
    }
    if (!plan.steps.empty()) {
        addOtherWay(assessment);
    }

    if (batch.text.isEmpty() || batch.text == m_copied) {
        offerCheck(assessment);
    } else {
        setPrimary("copy-all", copyTitle(batch), [this, batch] { copy(batch.text); });
    }
}

void OwnStepsPage::addOtherWay(const Assessment& assessment) {
    const Plan& plan = assessment.plan;
    const auto add = [this](const QString& name, const QString& title, const std::function<void()>& go) {
        contentArea()->addWidget(makeButton(name, title, go, ButtonRole::Link), 0, Qt::AlignLeft);
    };
    const bool repairs = assessment.can_fix && plan.keeps_build;
    // A plan through DirectML or a maker's guide does not claim the GPU either, and has no build.
    const bool is_for_cpu = !plan.runs_on_gpu && (plan.build != nullptr || plan.engine_backend == u"cpu");
    if (is_for_cpu && (repairs || assessment.can_set_up)) {
        // The whole plan's blue button would only lead back to this page.
        add("set-up", tr("Install %1 for the CPU instead").arg(plan.title),
            [this, repairs] { emit setupAsked(repairs); });
    } else {
        add("whole-plan",
            is_for_cpu ? tr("Use %1 on the CPU instead").arg(plan.title) : tr("Show the whole plan, and other choices"),
            [this] { emit wholePlanAsked(); });
    }
}

void OwnStepsPage::addTerminalButtons(QBoxLayout* parent, const QString& title, const QString& commands) {
    auto* row = new QHBoxLayout;
    row->addWidget(makeButton("open-terminal", tr("Open a terminal"), [this] {
        say(openTerminal({}, QProcessEnvironment::systemEnvironment())
                ? QString()
                : tr("No terminal program was found. Look for one in your menu."));
    }));
    if (!commands.isEmpty() && commands == m_copied) {
        row->addWidget(makeButton("copy-again", title, [this, commands] { copy(commands); }));
    }
    row->addStretch();
    parent->addLayout(row);
}

void OwnStepsPage::offerCheck(const Assessment& assessment) {
    if (const auto then = state().task().then) {
        setPrimary("done", tr("Done: go on"), [this, then] { emit setupAsked(then == Task::Kind::Repair); });
    } else if (assessment.measurements.outcome() == RunOutcome::Failed) {
        // What a test has found, only another test can clear.
        setPrimary("done", tr("Done: test again"), [this] { emit linked({.step = GuideStep::Test, .starts = true}); });
    } else {
        setPrimary("done", tr("Done: check again"), [this] { state().checkAgain(); });
    }
}

void OwnStepsPage::copy(const QString& commands) {
    QGuiApplication::clipboard()->setText(commands);
    m_copied = commands;
    refresh();
    say(tr("Copied. Now open a terminal, paste, and press Enter."));
}

} // namespace gpuready
