#pragma once

#include <QProcessEnvironment>
#include <QTimer>
#include <chrono>
#include <functional>
#include <optional>

// The one way to start another program.
namespace gpuready {

struct Launch {
    QString program; // a path, or a name on PATH
    QStringList arguments;
    QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
    QString folder;
    std::optional<std::chrono::milliseconds> silence_limit;
    std::optional<std::chrono::milliseconds> deadline;
    // When set, both outputs share one pipe, which keeps their order, and lines that start otherwise are the log.
    std::optional<QByteArray> line_prefix;
    // With a prefix: sees each of the log's lines in turn, and picks those to leave out.
    std::function<bool(const QByteArray&)> is_clutter;
};

struct Ending {
    enum class Kind { Exited, Crashed, TimedOut, NotStarted };

    Kind kind = Kind::Exited;
    QString cause; // "It crashed with signal 11 (Segmentation fault)."
    int status = 0;

    bool succeeded() const { return kind == Kind::Exited && status == 0; }
};

struct ProgramResult {
    using End = Ending::Kind;

    End end = End::NotStarted;
    int status = 0;
    QByteArray output; // what it wrote before it ended, in whichever way

    bool succeeded() const { return end == End::Exited && status == 0; }
    // Why it did not, to follow the program's name: "did not answer in time".
    QString failure() const;
};

// A program whose output is read line by line on the event loop. It gets no input. It and all its descendants end
// when this object does, and when this process does, however that dies.
class Process {
public:
    // `ended` is called once, after the last line. The callbacks may call stop(), but not destroy this object.
    Process(const Launch& launch, std::function<void(const QByteArray&)> line_read,
            std::function<void(const Ending&)> ended);
    ~Process();
    Q_DISABLE_COPY_MOVE(Process)

    // Waits for a program, on any thread, and returns at its deadline even when it is stuck inside a driver. What it
    // leaves running, as a shell does with its agents, is ended only if the deadline is missed.
    static ProgramResult run(const Launch& launch);

    // What the status of a crashed program means on this system: "signal 11 (Segmentation fault)".
    static QString crashCause(int status);

    // No callback follows.
    void stop();
    // The end of what it wrote to standard error since the last call.
    QString takeLog();

private:
    // Each system has its own. A tied program's group ends when the QProcess or this process does.
    static void startInOwnGroup(QProcess& process, const QString& program, const QStringList& arguments, bool tied);
    static void killGroup(QProcess& process);

    static void discard(QProcess* process);
    void readOutput();
    void readLog();
    void addToLog(const QByteArray& bytes);
    void end(const Ending& ending);

    std::function<void(const QByteArray&)> m_line_read;
    std::function<void(const Ending&)> m_ended;
    QProcess* m_process = nullptr; // null once stopped
    QTimer m_silence;
    QTimer m_deadline;
    std::optional<QByteArray> m_line_prefix;
    std::function<bool(const QByteArray&)> m_is_clutter;
    QByteArray m_log;
};

} // namespace gpuready
