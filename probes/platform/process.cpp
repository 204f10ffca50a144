#include "probes/platform/process.h"
#include "probes/platform/tr.h"

#include <QDir>
#include <QFileInfo>
#include <QProcess>
#include <QRegularExpression>
#include <QStandardPaths>
#include <utility>

namespace gpuready {
namespace {

constexpr qint64 line_limit = qint64{1} << 20;
constexpr qsizetype log_limit = 6000;
constexpr int kill_wait_ms = 50;
constexpr qsizetype output_limit = qsizetype{4} << 20;

// Empty when there is no such program.
QString pathOf(const QString& program) {
    const bool is_path = QDir::fromNativeSeparators(program).contains('/');
    return QStandardPaths::findExecutable(is_path ? QFileInfo(program).absoluteFilePath() : program);
}

// On Windows, Qt misses some crashes, such as an uncaught C++ exception. No program chooses such a status.
bool hasCrashed(int code, QProcess::ExitStatus status) {
    return status == QProcess::CrashExit || code < -0xFFFF;
}

QString secondsText(std::chrono::milliseconds time) {
    return QString::number(std::chrono::duration<double>(time).count()) + " s";
}

} // namespace

QString ProgramResult::failure() const {
    switch (end) {
    case End::Exited:
        return Tr::tr("ended with status %1").arg(status);
    case End::Crashed:
        return Tr::tr("crashed with %1").arg(Process::crashCause(status));
    case End::TimedOut:
        return Tr::tr("did not answer in time");
    case End::NotStarted:
        break;
    }
    return Tr::tr("could not be started");
}

Process::Process(const Launch& launch, std::function<void(const QByteArray&)> line_read,
                 std::function<void(const Ending&)> ended)
    : m_line_read(std::move(line_read)), m_ended(std::move(ended)), m_process(new QProcess),
      m_line_prefix(launch.line_prefix), m_is_clutter(launch.is_clutter) {
    // Queued, so that no callback runs inside this constructor, and the log is read before the line that follows it.
    const auto later = Qt::QueuedConnection;
    const auto fail = [this](const QString& why) {
        end({Ending::Kind::NotStarted, Tr::tr("It could not be started: %1.").arg(why)});
    };
    const QString program = pathOf(launch.program);
    if (program.isEmpty()) {
        QTimer::singleShot(0, &m_silence,
                           [fail, launch] { fail(Tr::tr("%1 is missing, or is no program").arg(launch.program)); });
        return;
    }
    QObject::connect(m_process, &QProcess::readyReadStandardError, &m_silence, [this] { readLog(); });
    QObject::connect(m_process, &QProcess::readyReadStandardOutput, &m_silence, [this] { readOutput(); }, later);
    QObject::connect(
        m_process, &QProcess::finished, &m_silence,
        [this](int code, QProcess::ExitStatus status) {
            readOutput();
            addToLog(m_process != nullptr ? m_process->readAll() : QByteArray()); // an unfinished line
            end(hasCrashed(code, status)
                    ? Ending{Ending::Kind::Crashed, Tr::tr("It crashed with %1.").arg(crashCause(code)), code}
                    : Ending{Ending::Kind::Exited, Tr::tr("It stopped early, with exit status %1.").arg(code), code});
        },
        later);
    QObject::connect(
        m_process, &QProcess::errorOccurred, &m_silence,
        [this, fail](QProcess::ProcessError error) {
            if (error == QProcess::FailedToStart && m_process != nullptr) {
                fail(m_process->errorString());
            }
        },
        later);
    const auto limit = [this](QTimer& timer, std::optional<std::chrono::milliseconds> time, const QString& cause) {
        if (time) {
            timer.callOnTimeout([this, text = cause.arg(secondsText(*time))] { end({Ending::Kind::TimedOut, text}); });
            timer.start(*time);
        }
    };

    limit(m_silence, launch.silence_limit, Tr::tr("It hung, and was stopped after %1 without an answer."));
    limit(m_deadline, launch.deadline, Tr::tr("It was stopped at its deadline of %1."));

    m_process->setProcessEnvironment(launch.variables);
    m_process->setProcessChannelMode(m_line_prefix ? QProcess::MergedChannels : QProcess::SeparateChannels);
    m_process->setWorkingDirectory(launch.folder);
    startInOwnGroup(*m_process, program, launch.arguments, true);
}

Process::~Process() {
    stop();
}

ProgramResult Process::run(const Launch& launch) {
    ProgramResult result;
    const QString program = pathOf(launch.program);
    if (program.isEmpty()) {
        return result;
    }
    auto* process = new QProcess;
    QObject::connect(process, &QProcess::readyReadStandardOutput, process,
                     [&] { result.output += process->readAll().left(output_limit - result.output.size()); });
    process->setProcessEnvironment(launch.variables);
    process->setWorkingDirectory(launch.folder);
    process->setStandardInputFile(QProcess::nullDevice());
    process->setStandardErrorFile(QProcess::nullDevice());
    startInOwnGroup(*process, program, launch.arguments, false);
    if (process->waitForStarted()) {
        const bool ended = process->waitForFinished(launch.deadline ? static_cast<int>(launch.deadline->count()) : -1);
        const bool crashed = hasCrashed(process->exitCode(), process->exitStatus());
        result.end = !ended ? Ending::Kind::TimedOut : (crashed ? Ending::Kind::Crashed : Ending::Kind::Exited);
        result.status = process->exitCode();
    }
    discard(process);
    return result;
}

void Process::stop() {
    m_silence.stop();
    m_deadline.stop();
    readLog();
    if (QProcess* process = std::exchange(m_process, nullptr)) {
        discard(process);
    }
}

void Process::discard(QProcess* process) {
    process->disconnect();
    killGroup(*process);
    if (process->state() == QProcess::NotRunning || process->waitForFinished(kill_wait_ms)) {
        delete process;
    } else {
        // A process stuck in a driver may never die, and QProcess's destructor would wait for it.
        QObject::connect(process, &QProcess::finished, process, &QObject::deleteLater);
    }
}

QString Process::takeLog() {
    readLog();
    static const QRegularExpression colour_code("\x1b\\[[0-9;]*m");
    return QString::fromUtf8(std::exchange(m_log, {})).remove(colour_code).trimmed();
}

void Process::readOutput() {
    while (m_process != nullptr && (m_process->canReadLine() || m_process->bytesAvailable() > line_limit)) {
        if (m_silence.isActive()) {
            m_silence.start();
        }
        if (const QByteArray line = m_process->readLine(line_limit); line.startsWith(m_line_prefix.value_or(""))) {
            m_line_read(line.endsWith('\n') ? line.chopped(1) : line);
        } else if (line != "\n" && !(m_is_clutter && m_is_clutter(line))) {
            addToLog(line);
        }
    }
}

void Process::readLog() {
    if (m_process != nullptr && m_process->isOpen() && !m_line_prefix) {
        addToLog(m_process->readAllStandardError());
    }
}

void Process::addToLog(const QByteArray& bytes) {
    m_log = (m_log + bytes).right(log_limit);
}

void Process::end(const Ending& ending) {
    if (m_process != nullptr) {
        stop();
        m_ended(ending);
    }
}

} // namespace gpuready
