#include "app/planner/rendering.h"
#include "app/setup/usage.h"
#include "tests/app/setup/setup_fixture.h"
#include "tests/support/commands.h"

namespace gpuready {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::Not;

class SetupPlanning : public test::SetupFixture {
protected:
    QString refusal(const Snapshot& snapshot) const {
        try {
            return "Not refused: " + plan(snapshot).summary;
        } catch (const std::runtime_error& error) {
            return error.what();
        }
    }

    // The smallest build, since planning checks the real disk.
    void useTheNetwork() {
        request.wheels.clear();
        request.goal = "onnxruntime";
    }

    static QString textOf(const std::vector<Step>& steps) {
        QStringList lines;
        std::ranges::transform(steps, std::back_inserter(lines), [](const Step& step) { return commandOf(step); });
        return lines.join('\n');
    }
};

TEST_F(SetupPlanning, NamesTheGoalInItsCautions) {
    request.goal = "faster-whisper";
    EXPECT_THAT(plan(machine({"RTX 3060"}, "470.256.02")).cautions,
                Contains(HasText("faster-whisper can't use the GPU")));
}

TEST_F(SetupPlanning, UsesVenvAndChangesNothing) {
    const SetupPlan setup = plan(machine({"RTX 3060"}));
    ASSERT_EQ(setup.actions.size(), 3);
    EXPECT_EQ(argumentsOf(setup.actions[0].action),
              QStringList({path("bin/python3.11"), "-m", "venv", request.folder}));
    const QStringList install{request.folder + "/bin/python", "-m", "pip", "install"};
    EXPECT_EQ(argumentsOf(setup.actions[1].action),
              install + setup.plan.requirements + QStringList({"--no-index", "--find-links", request.wheels}));
    EXPECT_TRUE(setup.actions[2].isTest());
    EXPECT_FALSE(setup.tests_on_cpu);
    EXPECT_EQ(setup.cautions, QStringList());
    EXPECT_FALSE(QDir(path("new")).exists());
    EXPECT_FALSE(QDir(path("cache")).exists());
}

TEST_F(SetupPlanning, PrefersTheUsersUv) {
    const QString uv = script("bin/uv", "");
    EXPECT_EQ(argumentsOf(plan(machine({"RTX 3060"})).actions[1].action).first(3), QStringList({uv, "pip", "install"}));
    request.installer = Installer::Pip;
    EXPECT_EQ(plan(machine({"RTX 3060"})).uv, "");
}

TEST_F(SetupPlanning, TakesAPythonThatFitsAndCanMakeAnEnvironment) {
    Snapshot snapshot = machine({"RTX 3060"});
    snapshot.environments = {python("3.6"), python("3.12", false), python("3.13")};
    EXPECT_EQ(plan(snapshot).python, "3.13");
    request.python = "3.12";
    EXPECT_THAT(refusal(snapshot), HasText("python3.12-venv"));
}

TEST_F(SetupPlanning, AnApplicationTakesAnInstalledPythonThatItAllows) {
    Snapshot snapshot = machine({"RTX 3060"});
    snapshot.environments = {python("3.10"), python("3.12")};
    request.goal = "transformers";
    EXPECT_EQ(plan(snapshot).python, "3.12");
}

TEST_F(SetupPlanning, FetchesUvWhereVenvLacksEnsurepip) {
    useTheNetwork();
    Snapshot snapshot = machine({});
    snapshot.environments = {python("3.12", false)};
    snapshot.environments[0].has_pip = true;
    const SetupPlan setup = plan(snapshot);
    EXPECT_TRUE(setup.actions[0].fetches_uv);
    EXPECT_EQ(argumentsOf(setup.actions[0].action).first(4),
              QStringList({path("bin/python3.12"), "-m", "pip", "download"}));
    EXPECT_EQ(setup.uv_download->sha256.size(), 64);
    EXPECT_TRUE(setup.uv.startsWith(path("cache/gpuready/")));
    EXPECT_THAT(argumentsOf(setup.actions[1].action), AllOf(Contains(setup.uv), Contains(path("bin/python3.12"))));

    script(setup.uv.mid(path("").size()), "");
    EXPECT_TRUE(std::holds_alternative<CreateEnvironment>(plan(snapshot).actions[0].action));
}

TEST_F(SetupPlanning, HasUvSupplyAMissingPython) {
    useTheNetwork();
    script("bin/uv", "");
    Snapshot snapshot = machine({});
    snapshot.environments.clear();
    request.python = "3.13";
    EXPECT_THAT(argumentsOf(plan(snapshot).actions[0].action), Contains("3.13"));
    EXPECT_THAT(plan(snapshot).actions[0].remark, HasText("uv downloads it"));
}

TEST_F(SetupPlanning, OnlyShowsTheDriversSteps) {
    Snapshot snapshot = test::MachineFolder("nvidia-no-driver").probe();
    snapshot.environments = {python("3.12")};
    const SetupPlan setup = plan(snapshot);
    EXPECT_THAT(textOf(setup.own_steps), AllOf(HasText("sudo ubuntu-drivers"), Not(HasText("venv"))));
    EXPECT_THAT(setup.cautions, Contains(HasText("its driver")));
    EXPECT_TRUE(setup.tests_on_cpu);
    for (const SetupAction& action : setup.actions) {
        EXPECT_THAT(argumentsOf(action.action), Not(Contains("sudo")));
    }
}

TEST_F(SetupPlanning, SaysWhenNoGpuWillBeUsed) {
    const SetupPlan setup = plan(machine({"RX 580"}));
    EXPECT_THAT(setup.cautions, Contains(HasText("will not use a GPU")));
    EXPECT_TRUE(setup.tests_on_cpu);
}

TEST_F(SetupPlanning, WarnsOfTheGpuThatDrawsTheScreen) {
    Snapshot snapshot = machine({"RX 7900 XTX"});
    snapshot.gpus->front().drives_display = true;
    EXPECT_THAT(plan(snapshot).cautions, Contains(HasText("draws your screen")));
}

TEST_F(SetupPlanning, CarriesAVariableIntoEveryWayOfWorking) {
    Snapshot snapshot = machine({"RX 6700 XT"});
    snapshot.system.glibc = "2.17";
    request.folder = path("my env");
    const SetupPlan setup = plan(snapshot);
    EXPECT_THAT(setup.cautions, Contains(HasText("HSA_OVERRIDE_GFX_VERSION=10.3.0")));
    const std::vector<WayToUse> usages = waysToUse(workplaceOf(setup));
    ASSERT_EQ(usages.size(), 3);
    EXPECT_EQ(textOf(usages[0].steps),
              "source '" + path("my env/bin/activate") + "'\nexport HSA_OVERRIDE_GFX_VERSION=10.3.0");
    EXPECT_THAT(textOf(usages[1].steps), HasText("--name=my-env --env HSA_OVERRIDE_GFX_VERSION 10.3.0"));
    EXPECT_THAT(textOf(usages[2].steps), HasText("HSA_OVERRIDE_GFX_VERSION=10.3.0 code"));
}

TEST_F(SetupPlanning, RefusesWhatCannotWork) {
    Snapshot snapshot = machine({"RTX 3060"});
    snapshot.gpus.reset();
    EXPECT_THAT(refusal(snapshot), HasText("nothing to set up"));
    snapshot = machine({"RTX 3060"});
    request.python = "/usr/bin/python3";
    EXPECT_THAT(refusal(snapshot), HasText("such as 3.12"));
    request.python = "3.40";
    EXPECT_THAT(refusal(snapshot), HasText("in place of 3.40"));
    request.python = "3.13";
    EXPECT_THAT(refusal(snapshot), HasText("none was found"));
    request.wheels = path("bin");
    EXPECT_THAT(refusal(snapshot), HasText(".whl files"));
}

} // namespace
} // namespace gpuready
