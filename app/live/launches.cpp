#include "app/live/launches.h"

#include "app/model/backends.h"
#include "db/names.h"
#include "kernels/protocol.h"
#include "probes/platform/files.h"
#include "probes/variables.h"

#include <QCoreApplication>
#include <QDir>
#include <algorithm>

namespace gpuready {
namespace {

using namespace std::chrono_literals;

// A first import, or MIOpen's first convolution, can take minutes on a slow disk.
constexpr auto framework_silence_limit = 4min;
constexpr auto framework_deadline = 20min;
constexpr auto worker_deadline = 5min;

// A window started from the desktop lacks what the user's shell sets, and the tests must see what their code sees.
QProcessEnvironment terminalVariables(const Snapshot& snapshot) {
    QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
    // The user may have removed one since the window started.
    for (const QString& name : snapshot.variables_origin == u"shell" ? variables.keys() : QStringList()) {
        if (isListedVariable(name) && !snapshot.variable(name)) {
            variables.remove(name);
        }
    }
    for (const auto& [name, value] : snapshot.variables.value_or(std::map<QString, QString>{})) {
        variables.insert(name, value);
    }
    return variables;
}

// An eighth of the smallest GPU that may be used. The scripts lower it further, to a share of what is free.
qint64 frameworkMemoryMib(const TestRequest& request, const Snapshot& snapshot) {
    std::optional<qint64> smallest;
    for (const SeenGpu& gpu : snapshot.gpus.value_or(std::vector<SeenGpu>{})) {
        if (gpu.memory_bytes && gpu.integrated != true && !request.frameworks_on_cpu) {
            smallest = std::min(smallest.value_or(*gpu.memory_bytes), *gpu.memory_bytes);
        }
    }
    return smallest ? std::clamp<qint64>(*smallest >> 23, 64, 2048) : 256;
}

// After a crash, Python lists its whole stack and every compiled module. That would push the cause, which a library
// has printed just before, out of the log.
class CrashClutter {
public:
    bool operator()(const QByteArray& line) {
        constexpr int innermost_frames = 6;
        m_frames = line.startsWith("  File \"") || line.startsWith("  Binary file \"") ? m_frames + 1 : 0;
        return m_frames > innermost_frames || line.startsWith("Extension modules: ");
    }

private:
    int m_frames = 0;
};

} // namespace

QStringList hipFoldersOf(const Snapshot& snapshot) {
    if (snapshot.environments.empty()) {
        return {};
    }
    const Environment& environment = snapshot.environments.front();
    QStringList folders;
    for (const Package& package : environment.packages.value_or(std::vector<Package>{})) {
        for (const SharedLibrary& library : package.libraries) {
            if (library.name.contains(u"amdhip64") && !library.path.isEmpty() && library.found_by != u"system") {
                folders.append(QFileInfo(library.path).path());
            }
        }
        if (package.name == u"torch" || package.name == u"rocm-sdk-core") {
            const QString top = package.location + (package.name == u"torch" ? "/torch" : "/_rocm_sdk_core");
            folders << top + "/lib" << top + "/bin";
        }
    }
    if (environment.kind == u"conda") {
        folders.append(environment.path + "/lib");
    }
    folders.removeDuplicates();
    folders.removeIf(
        [](const QString& folder) { return QDir(folder).entryList({"libamdhip64.so*", "amdhip64*.dll"}).isEmpty(); });
    return folders;
}

Launch workerLaunch(const QString& backend, std::optional<int> device, const QStringList& hip_folders,
                    const TestRequest& request, const Snapshot& snapshot) {
    namespace option = protocol::option;
    QStringList arguments{option::list};
    if (device) {
        arguments = {option::device, QString::number(*device), option::effort, QString::number(request.effort)};
        if (!request.tests.isEmpty()) {
            arguments << option::tests << request.tests.join(',');
        }
        if (request.sustain_s > 0) {
            arguments << option::sustain << QString::number(request.sustain_s);
        }
    }
    for (const QString& folder : hip_folders) {
        arguments << option::search << folder;
    }
    const QString folder =
        request.workers_folder.isEmpty() ? QCoreApplication::applicationDirPath() : request.workers_folder;
    return {.program = folder + '/' + protocol::program_prefix + backend + program_suffix,
            .arguments = arguments,
            .variables = terminalVariables(snapshot),
            .silence_limit = request.silence_limit.value_or(std::chrono::seconds(protocol::silence_limit_s)),
            .deadline = worker_deadline + std::chrono::seconds(request.sustain_s)};
}

Launch frameworkLaunch(const QString& goal, const QStringList& finished_steps, const QString& scratch,
                       const TestRequest& request, const Snapshot& snapshot) {
    const QDir folder(scratch);
    folder.mkdir("empty");
    for (const QFileInfo& script : QDir(":/python").entryInfoList({"gpuready_*.py"})) {
        QFile::copy(script.filePath(), folder.filePath(script.fileName()));
    }
    // -B: the environment is left as it is, without new bytecode files.
    QStringList arguments{"-B", folder.filePath("gpuready_" + QString(goal).replace('-', '_') + ".py"),
                          "--memory-limit", QString::number(frameworkMemoryMib(request, snapshot)),
                          "--skip=" + finished_steps.join(',')};
    // An embedded Python does not look for modules beside the script.
    if (snapshot.environments.front().kind == u"embedded") {
        arguments = QStringList{"-B", "-c",
                                "import os, runpy, sys; sys.argv.pop(0); sys.path.insert(0, "
                                "os.path.dirname(sys.argv[0])); runpy.run_path(sys.argv[0], run_name='__main__')"} +
                    arguments.mid(1);
    }
    if (const QString& application = snapshot.environments.front().application; !application.isEmpty()) {
        arguments << "--application" << application;
    }
    if (request.frameworks_on_cpu) {
        arguments << "--cpu";
    } else if (request.device && (request.backend.isEmpty() || vendorServedBy(request.backend))) {
        // Frameworks number GPUs as their vendor's back end does.
        arguments << "--device" << QString::number(*request.device);
    }
    QProcessEnvironment variables = terminalVariables(snapshot);
    variables.remove("PYTHONSAFEPATH"); // the scripts import their neighbours
    variables.insert("PYTHONIOENCODING", "utf-8");
    return {.program = snapshot.environments.front().interpreter,
            .arguments = arguments,
            .variables = variables,
            .folder = folder.filePath("empty"),
            .silence_limit = request.silence_limit.value_or(framework_silence_limit),
            .deadline = framework_deadline,
            .line_prefix = R"({"type")",
            .is_clutter = CrashClutter()};
}

} // namespace gpuready
