#include "ui/pages/install_page.h"

#include "app/fit/frameworks.h"
#include "app/model/plain_versions.h"
#include "app/planner/plan.h"
#include "app/setup/backup.h"
#include "app/setup/folder.h"
#include "db/catalog.h"
#include "db/names.h"
#include "ui/widgets/fold.h"
#include "ui/widgets/lists.h"

#include <QGridLayout>
#include <array>

namespace gpuready {
namespace {

// The packages that the plan brings along from the present environment, and a set-up would not.
QStringList addOnsOf(const Plan& plan, const Catalog& catalog) {
    const Application* application = catalog.application(plan.goal);
    const QStringList own = plan.build->pypi_requirements + catalog.goal(plan.goal)->requirements +
                            (application != nullptr ? application->extras : QStringList());
    QStringList names;
    for (const QString& requirement : plan.request.project ? QStringList() : plan.pypi_requirements) {
        if (std::ranges::count(own, requirementName(requirement), requirementName) == 0) {
            names << requirementName(requirement);
        }
    }
    return names;
}

} // namespace

void InstallPage::presentAssessment(const Assessment& assessment) {
    const Plan& plan = assessment.plan;
    const std::optional<Tone> tone = plan.already_installed || plan.optional ? std::optional(Tone::Good) : std::nullopt;
    setHeading(withVariantsInWords(plan.summary), plan.confidence, plan.runs_on_gpu ? tone : Tone::Warning);
    addChoices(assessment);
    addFixedProblems(contentArea(), state().fixed());
    if (state().subject().isThisComputer() && !assessment.snapshot.environments.empty() &&
        hasCopy(assessment.snapshot.environments.front().path)) {
        addCopyOffer(resolvedPath(assessment.snapshot.environments.front().path));
    }
    // Steps that lead only to the processor matter less than what does run on the GPU.
    if (plan.runs_on_gpu) {
        addWays(plan);
    }
    for (const TitledList& list : planAdvice(plan)) {
        addBullets(addCard(contentArea(), list.title), list.lines);
    }
    if (plan.instead) {
        QVBoxLayout* card = addCard(contentArea(), tr("To run language models on the GPU instead"));
        card->addWidget(makeLabel(plan.instead->summary));
        addSteps(card, plan.instead->steps, plan.shell, "instead");
    }
    if (!plan.runs_on_gpu) {
        addWays(plan);
    }
    QVBoxLayout* more = addFold(contentArea(), "more", tr("More about this plan"));
    if (!plan.steps.empty()) {
        addExports(addCard(more, tr("Save it as a file")), plan);
    }
    if (!plan.rejected.empty()) {
        addBullets(addCard(more, tr("Why not another version?")), rejectionsOf(plan));
    }
    if (!plan.sources.isEmpty()) {
        addSources(addCard(more, tr("Sources")), plan.sources);
    }
    addGlossary(more, *contentArea()->parentWidget());
    if (nextAction().kind == GuideAction::Kind::DoOwnSteps) {
        setPrimary("next", tr("Show what to do first"), [this] { emit linked({GuideStep::Install}); });
    }
}

void InstallPage::onChoice(QComboBox* choice, const std::function<void(PlanRequest&, int)>& change) {
    connect(choice, &QComboBox::activated, this, [this, change](int index) {
        PlanRequest request = state().planRequest();
        change(request, index);
        state().choosePlan(request);
    });
}

void InstallPage::addChoices(const Assessment& assessment) {
    QComboBox* framework = makeChoice("framework", tr("What to run"));
    const auto add = [&](const auto& goal) { framework->addItem(tr("%1: %2").arg(goal.title, goal.remark), goal.id); };
    std::ranges::for_each(state().catalog().goals, add);
    std::ranges::for_each(state().catalog().engines, add);
    if (const auto& project = assessment.plan.request.project) {
        framework->addItem(tr("The project %1").arg(assessment.plan.title));
        framework->setCurrentIndex(framework->count() - 1);
        setExplanation(framework, project->file);
    } else {
        framework->setCurrentIndex(framework->findData(assessment.plan.goal));
    }
    onChoice(framework, [framework](PlanRequest& request, int index) {
        if (const QString goal = framework->itemData(index).toString(); !goal.isEmpty()) {
            request.goal = goal;
            request.project.reset();
        }
    });

    auto* form = new QGridLayout;
    form->setColumnStretch(1, 1);
    form->addWidget(makeLabelFor(framework, tr("What do you want to run?")), 0, 0);
    form->addWidget(framework, 0, 1);
    contentArea()->addLayout(form);
    if (assessment.snapshot.environments.empty()) {
        return;
    }

    QComboBox* place = makeChoice("place", tr("Environment to plan for"));
    setExplanation(place, tr("To plan for another environment that you have, choose it in the Check step."));
    place->addItems({environmentTitle(assessment.snapshot.environments.front()), tr("A new environment")});
    place->setCurrentIndex(state().planRequest().environment == 0 ? 0 : 1);
    onChoice(place, [](PlanRequest& request, int index) { request.environment = index == 0 ? 0 : -1; });
    form->addWidget(makeLabelFor(place, tr("For which environment?")), 1, 0);
    form->addWidget(place, 1, 1);
}

void InstallPage::addWays(const Plan& plan) {
    if (plan.steps.empty()) {
        return;
    }
    if (!state().subject().isThisComputer()) {
        QVBoxLayout* card = addCard(contentArea(), plan.runs_on_gpu ? tr("What to do") : tr("To run on the CPU"));
        card->addWidget(makeLabel(tr("These commands are for the machine shown. On your own computer, GPU Ready can "
                                     "also set up a new environment for you."),
                                  TextRole::Quiet));
        addOwnSteps(card, plan, plan.steps);
        return;
    }
    if (const std::vector<Step> first = plan.systemSteps(); !first.empty()) {
        QVBoxLayout* card = addCard(contentArea(), tr("First, prepare the computer"));
        card->addWidget(
            makeLabel(std::ranges::any_of(first, &Step::hasAction)
                          ? tr("GPU Ready never changes the system, so copy these commands into %1 yourself.")
                                .arg(terminalName(plan.shell))
                          : tr("GPU Ready never changes the system, so do this yourself."),
                      TextRole::Quiet));
        addSteps(card, first, plan.shell, "system");
    }
    if (state().assessment()->can_fix) {
        addRepairOffer();
    }
    if (state().assessment()->can_set_up) {
        addSetupOffer(plan);
    }
    QVBoxLayout* card = addCard(contentArea(), plan.already_installed ? tr("Try it in a terminal")
                                                                      : tr("Do it yourself, in a terminal"));
    card->addWidget(
        makeLabel(tr("Copy each command into %1, in this order. When you come back, GPU Ready checks again.")
                      .arg(terminalName(plan.shell)),
                  TextRole::Quiet));
    addOwnSteps(card, plan, plan.environmentSteps());
}

void InstallPage::addSetupOffer(const Plan& plan) {
    const QString title = plan.runs_on_gpu ? tr("Let GPU Ready install it") : tr("Install it for the CPU");
    QVBoxLayout* card = addCard(contentArea(), title);
    QString promise = tr("It makes a new environment, installs %1 there and tests it. You see each command before "
                         "anything starts.")
                          .arg(plan.request.project ? tr("what the project needs") : plan.title);
    if (!state().assessment()->installed.empty()) {
        promise += ' ' + tr("Your present environment stays as it is, and its other packages are not copied.");
    }
    card->addWidget(makeLabel(promise));
    if (const QStringList add_ons = addOnsOf(plan, state().catalog()); !add_ons.isEmpty()) {
        card->addWidget(makeMarkedLabel(
            Tone::Info, tr("It would lack %1. The commands below install that too.").arg(add_ons.join(", "))));
    }
    offer(card, false);
}

void InstallPage::addRepairOffer() {
    QVBoxLayout* card = addCard(contentArea(), tr("Let GPU Ready change your environment"));
    card->addWidget(makeLabel(tr("It changes the environment that you have, and tests it. You see the changes first, "
                                 "and can take them back afterwards.")));
    offer(card, true);
}

void InstallPage::offer(QBoxLayout* card, bool repairs) {
    const QString name = repairs ? "fix" : "set-up";
    const QString title = repairs ? tr("Fix it for me…") : tr("Set it up for me…");
    const auto ask = [this, repairs] { emit setupAsked(repairs); };
    if (nextAction().kind == GuideAction::Kind::CarryOut && repairs == (state().task().kind == Task::Kind::Repair)) {
        setPrimary("next", title, ask);
    }
    card->addWidget(makeButton(name, title, ask), 0, Qt::AlignLeft);
}

void InstallPage::addCopyOffer(const QString& folder) {
    QVBoxLayout* card = addCard(contentArea(), tr("This environment was repaired, and a copy of the old one is kept"));
    card->addWidget(makeLabel(tr("Going back to it also takes away any package that you have installed since.")));
    auto* row = new QHBoxLayout;
    const auto add = [&](const QString& name, const QString& title, void (Backup::*work)(), const QString& done) {
        row->addWidget(makeButton(name, title, [=, this] {
            if (!m_job.isRunning()) {
                say(tr("One moment…"));
                m_job.start([=] { return errorOf([&] { (Backup(folder).*work)(); }); },
                            [=, this](const QString& error) {
                                say(error.isEmpty() ? done : error);
                                state().checkQuietly();
                                refresh();
                            });
            }
        }));
    };
    add("undo", tr("Undo the repair"), &Backup::undo, tr("The environment is as it was before."));
    add("delete-copy", tr("Delete the copy"), &Backup::deleteCopy, tr("The copy was deleted."));
    row->addStretch();
    card->addLayout(row);
}

void InstallPage::addOwnSteps(QBoxLayout* parent, const Plan& plan, const std::vector<Step>& steps) {
    addSteps(parent, steps, plan.shell, "plan");
    if (plan.already_installed || !plan.engine_backend.isEmpty()) {
        return;
    }
    static const QList<std::optional<Installer>> installers{std::nullopt, Installer::Pip, Installer::Uv,
                                                            Installer::Conda};
    QComboBox* installer = makeChoice("installer", tr("Installer"));
    setExplanation(installer, tr("pip comes with Python. uv does the same job faster, if you have it."));
    installer->addItems({tr("Whichever fits"), "pip", "uv", "conda"});
    installer->setCurrentIndex(static_cast<int>(installers.indexOf(state().planRequest().installer)));
    onChoice(installer, [](PlanRequest& request, int index) { request.installer = installers.at(index); });
    auto* row = new QHBoxLayout;
    row->addStretch();
    row->addWidget(makeLabelFor(installer, tr("Write the commands for")));
    row->addWidget(installer);
    parent->addLayout(row);
}

void InstallPage::addExports(QBoxLayout* parent, const Plan& plan) {
    struct Export {
        ExportFormat format;
        QString title;
        QString file;
    };
    // A name that is not "pyproject.toml", since the part must not replace a project's whole file.
    const std::array exports{
        Export{ExportFormat::Script, tr("Script…"), plan.shell == Shell::PowerShell ? "install.ps1" : "install.sh"},
        Export{ExportFormat::Pyproject, tr("Part of a pyproject.toml…"), "pyproject-part.toml"},
        Export{ExportFormat::Dockerfile, tr("Dockerfile…"), "Dockerfile"}};
    auto* row = new QHBoxLayout;
    parent->addLayout(row);
    QStringList refusals;
    for (const Export& form : exports) {
        QPushButton* button = makeButton("export-" + form.file, form.title);
        row->addWidget(button);
        try {
            const QByteArray bytes = exportPlan(plan, form.format).toUtf8();
            connect(button, &QPushButton::clicked, this, [this, file = form.file, bytes] { saveAs(file, bytes); });
        } catch (const std::exception& error) {
            button->setEnabled(false);
            refusals << tr("Not available: %1").arg(error.what());
        }
    }
    row->addStretch();
    refusals.removeDuplicates();
    addBullets(parent, refusals);
}

} // namespace gpuready
