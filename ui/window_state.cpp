#include "ui/window_state.h"

#include "app/assistant/models.h"
#include "app/assistant/progress.h"
#include "app/assistant/source.h"
#include "app/report/document.h"

#include <QFileInfo>
#include <utility>

namespace gpuready {

WindowState::WindowState(const Catalog& catalog, Prober prober) : m_catalog(catalog), m_prober(std::move(prober)) {}

WindowState::~WindowState() {
    m_saving.wait();
}

void WindowState::open(const Source& subject) {
    m_shown = subject;
    m_plan = subject.isThisComputer() ? m_guide.plan : PlanRequest();
    // An environment that is named, or active in the terminal that started the window, is the newer choice.
    if (subject.isThisComputer() && subject.machine.python.isEmpty() && qEnvironmentVariableIsEmpty("VIRTUAL_ENV") &&
        QFileInfo::exists(m_guide.python)) {
        m_shown.machine.python = m_guide.python;
    }
    if (subject.isThisComputer() && !m_plan.project && !m_guide.project.isEmpty()) {
        // One that is gone is simply no longer the goal.
        errorOf([&] { m_plan.project = std::make_shared<Project>(readProject(m_guide.project)); });
    }
    m_assessment.reset();
    m_outlook = {};
    m_error.clear();
    start({m_shown});
    emit opened();
    emit changed();
}

void WindowState::startOver() {
    if (m_shown.isThisComputer()) {
        m_guide = {};
        keepGuide();
    }
    open({});
}

GuideStep WindowState::firstStep() const {
    return m_shown.isThisComputer() ? m_guide.step : GuideStep::Gpu;
}

void WindowState::noteStep(GuideStep step) {
    if (m_shown.isThisComputer() && step != m_guide.step) {
        m_guide.step = step;
        keepGuide();
    }
}

QStringList WindowState::fixed() const {
    return m_assessment && m_shown.isThisComputer() ? fixedProblems(m_guide.problems, *m_assessment) : QStringList();
}

void WindowState::keepGuide() {
    m_saving.start([file = guideFile(), memory = m_guide] { return errorOf([&] { saveGuide(file, memory); }); },
                   [this](const QString& error) {
                       if (std::exchange(m_guide_error, error) != error) {
                           emit changed();
                       }
                   });
}

void WindowState::chooseEnvironment(int index) {
    const Environment& environment = m_assessment->snapshot.environments.at(index);
    // One folder, such as /usr, can serve several Pythons.
    const bool by_interpreter = m_shown.isThisComputer() && QFileInfo::exists(environment.interpreter);
    // Only the chosen environment is read in full, so another choice means another look.
    chooseFolder(by_interpreter ? environment.interpreter : m_shown.machine.root + environment.path);
}

void WindowState::chooseFolder(const QString& path) {
    Source subject = m_shown;
    subject.machine.python = path;
    m_plan.environment = 0;
    start({subject});
}

void WindowState::chooseGoal(const QString& goal) {
    m_plan = {.goal = goal, .installer = m_plan.installer};
    std::optional<int> home;
    for (const InstalledApplication& each : m_assessment->applications) {
        if (each.goal == goal && each.environment && (!home || each.environment == 0)) {
            home = each.environment;
        }
    }
    if (home > 0 && m_shown.isProbed()) {
        chooseEnvironment(*home);
    } else {
        start(nextJob());
    }
}

void WindowState::chooseProject(const QString& path) {
    m_plan = {.installer = m_plan.installer, .project = std::make_shared<Project>(readProject(path))};
    const QString own = QFileInfo(m_plan.project->file).path() + "/.venv";
    if (m_shown.isThisComputer() && QFileInfo::exists(own + "/pyvenv.cfg")) {
        chooseFolder(own);
    } else {
        start(nextJob());
    }
}

void WindowState::choosePlan(const PlanRequest& request) {
    m_plan = request;
    start(nextJob());
}

void WindowState::adoptEnvironment(const QString& folder, const QString& goal) {
    m_guide.python = folder;
    m_guide.plan = {.goal = goal};
    keepGuide();
    if (m_shown.isThisComputer()) {
        m_plan = {.goal = goal, .project = m_plan.project};
        chooseFolder(folder);
    }
}

void WindowState::useMeasurements(const Measurements& measurements) {
    if (m_shown.isThisComputer()) {
        Job job = nextJob();
        job.measurements = measurements;
        start(job);
    }
}

void WindowState::checkAgain() {
    m_awaited = m_shown.isProbed();
    checkQuietly();
    emit busyChanged();
}

void WindowState::checkQuietly() {
    if (m_shown.isProbed() && !isBusy()) {
        start({m_shown}, false);
    }
}

WindowState::Job WindowState::nextJob() const {
    if (isBusy()) {
        return m_job;
    }
    return {m_shown, m_assessment};
}

void WindowState::start(const Job& job, bool is_asked) {
    m_job = job;
    m_asked = is_asked;
    const auto work = [job, plan = m_plan, before = m_guide.problems, &catalog = m_catalog, prober = m_prober] {
        Outcome outcome;
        outcome.error = errorOf([&] {
            const Assessment assessment = judge(job, plan, catalog, prober);
            outcome = {.assessment = assessment,
                       .outlook = {taskOf(assessment, catalog), goalChoices(assessment, catalog),
                                   whatFitsOn(assessment, catalog)},
                       .document = jsonDocument(assessment, true)};
            if (assessment.origin == Origin::ThisComputer) {
                outcome.problems = notedAfter(before, assessment, catalog, QDate::currentDate());
            }
        });
        return outcome;
    };

    m_jobs.start(work, [this](Outcome outcome) { finish(std::move(outcome)); });
    emit busyChanged();
}

Assessment WindowState::judge(Job job, const PlanRequest& plan, const Catalog& catalog, const Prober& prober) {
    job.subject.machine.from_window = true;
    if (!job.earlier && !job.measurements) {
        return openSource(job.subject, catalog, plan, prober);
    }
    Assessment earlier = job.earlier ? *job.earlier : openSource(job.subject, catalog, plan, prober);
    earlier.measurements = job.measurements.value_or(earlier.measurements);
    return reassess(earlier, catalog, plan);
}

void WindowState::finish(Outcome outcome) {
    const bool news = m_asked || outcome.error != m_error || (outcome.assessment && outcome.document != m_document);
    m_error = outcome.error;
    if (outcome.assessment) {
        m_shown = m_job.subject;
        m_assessment = std::move(outcome.assessment);
        m_outlook = std::move(outcome.outlook);
        m_document = outcome.document;
        if (news && m_shown.isThisComputer()) {
            const QString& python = m_shown.machine.python;
            m_guide.python = python.isEmpty() ? python : QFileInfo(python).absoluteFilePath();
            m_guide.plan = m_plan;
            m_guide.project = m_plan.project ? m_plan.project->file : QString();
            m_guide.problems = std::move(outcome.problems);
            keepGuide();
        }
    }
    const bool awaited = std::exchange(m_awaited, false);
    if (news) {
        emit changed();
    } else if (awaited) {
        emit unchanged();
    }
    emit busyChanged();
}

} // namespace gpuready
