#pragma once

#include "app/fit/frameworks.h"
#include "app/planner/rendering.h"
#include "tests/app/live/fake_workers.h"
#include "tests/support/frozen_catalog.h"
#include "tests/ui/window_driver.h"

#include <QProcess>

namespace gpuready::test {

// A test double of uv, which makes an environment whose Python only reports passed tests.
class FakeUv {
public:
    FakeUv() {
        writeProgram(python(), R"(echo '{"type": "device", "name": "GeForce RTX 3060", "kind": "gpu"}'
case "$*" in *pytorch*) tests='elementwise matmul-fp32' ;; *) tests=job ;; esac
for test in import device $tests; do
    echo '{"type": "result", "test": "'$test'", "status": "passed"}'
done
echo '{"type": "done"}')");
        writeProgram(path("uv"), "cd " + shellWord(m_folder.path(), Shell::Posix) + R"sh(
for word; do case $word in */bin/python) env=${word%/bin/python} ;; /*env | /*env-*) env=$word ;; esac; done
site=$env/lib/python3.12/site-packages
if [ "$1" = venv ]; then
    mkdir -p "$env/bin" "$site" && cp python "$env/bin/" && printf 'version = 3.12.3\nuv = 0.9.0\n' > "$env/pyvenv.cfg"
elif [ "$2" = uninstall ]; then
    rm -r "$site"/torch*-*
else
    echo 'Downloading torch (526.6MiB)' && . ./installing || exit
    for package in $(cat packages); do
        name=$site/${package%%-*}
        rm -rf "$name"-* && mkdir -p "$site/$package.dist-info" "$name" && : >> "$name/__init__.py"
    done
fi)sh");
        writeFile(wheels() + "/torch-2.9.0-py3-none-any.whl", {});
        whileInstalling("true");
        installs({"torch-2.9.0"});
    }

    // Shell code that runs in the middle of an install.
    void whileInstalling(const QString& script) const { writeProgram(path("installing"), script); }
    // Each as NAME-VERSION.
    void installs(const QStringList& packages) const { writeFile(path("packages"), packages.join(' ').toUtf8()); }

    // Installing from a small folder needs next to no free disk space.
    QString wheels() const { return path("wheels"); }
    QString environment() const { return path("env"); }
    QString python() const { return path("python"); }

    // The machine with this uv. Only an environment that is asked for is really read.
    Snapshot seen(Snapshot machine, const ProbeRequest& request, const PackageLists& lists) const {
        machine.variables = {{{"PATH", m_folder.path()}}};
        if (!request.python.isEmpty()) {
            machine.environments = {probe({.python = request.python}, lists).environments.at(0)};
        }
        return machine;
    }

    Prober computer(const QString& name = "rtx-3060-no-framework") const {
        return [this, machine = MachineFolder(name).probe()](const ProbeRequest& request, const PackageLists& lists) {
            return seen(machine, request, lists);
        };
    }

    void makeEnvironment(const QStringList& packages = {"torch-2.6.0+cpu"}) const {
        QProcess::execute(path("uv"), {"venv", environment()});
        writeFile(path("env/lib/python3.12/site-packages/torch/__init__.py"), {});
        for (const QString& package : packages) {
            writeFile(path("env/lib/python3.12/site-packages/" + package + ".dist-info/INSTALLER"), "uv");
        }
    }

private:
    QString path(const QString& name) const { return m_folder.filePath(name); }

    QTemporaryDir m_folder;
};

// The window on that computer, at the proposal to set up the FakeUv's environment.
class SetupDriver : public WindowDriver {
public:
    explicit SetupDriver(const FakeUv& uv) : WindowDriver({}, uv.computer(), {.setup = {.wheels = uv.wheels()}}) {
        chooseGoal("pytorch");
        pressBlue();
        typeFolder(uv.environment());
    }

    void typeFolder(const QString& folder) const {
        the<QLineEdit>("folder").selectAll();
        QTest::keyClicks(&the("folder"), folder);
        blue();
    }

    // Presses Install, and waits for the text.
    void install(const QString& text) const {
        if (shown("retry")) {
            pressBlue();
        }
        pressBlue();
        waitForText(text);
    }
};

// The window at the set-up step, with an environment that has PyTorch for the CPU.
class RepairDriver : public WindowDriver {
public:
    explicit RepairDriver(const FakeUv& uv)
        : WindowDriver({{.python = uv.environment()}}, uv.computer(), {.setup = {.wheels = uv.wheels()}}) {
        click("go-install");
        waitForText("What changes");
    }
};

} // namespace gpuready::test
