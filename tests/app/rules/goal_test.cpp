#include "app/rules/assess.h"
#include "tests/support/frozen_catalog.h"
#include "tests/support/judgement.h"
#include "tests/support/machine_folder.h"
#include "tests/support/printers.h"

namespace gpuready::test {
namespace {

using testing::Contains;

Assessment checkGoal(const QString& goal, const QString& machine, const std::vector<Package>& added = {}) {
    Snapshot snapshot = MachineFolder(machine).probe();
    for (const Package& package : added) {
        snapshot.environments.at(0).packages->push_back(package);
    }
    return assess(snapshot, frozenCatalog(), {}, {.goal = goal});
}

TEST(GoalCheck, NoGoalIsReadyBeforeItIsInstalled) {
    for (const Application& application : frozenCatalog().applications) {
        for (const char* machine : {"rtx-3060-pytorch", "rx-7900-xtx-pytorch", "rx-7900-xtx", "gtx-1060-pytorch"}) {
            EXPECT_THAT(checkGoal(application.goal, machine).verdict, testing::AnyOf(Verdict::Broken, Verdict::Unknown))
                << qPrintable(application.goal) << machine;
        }
    }
}

TEST(GoalCheck, VllmOnPascalIsRefusedWithWhatItNeeds) {
    const Assessment assessment = checkGoal("vllm", "gtx-1060-pytorch");
    EXPECT_THAT(titlesOf(assessment.findings), Contains("error platform-unsupported"));
    EXPECT_THAT(assessment.findings.at(0).evidence.join(' '), HasText("RTX 20"));
}

TEST(GoalCheck, ComfyUiOnCuda12IsWarnedOfFromTuringOn) {
    const std::vector<Package> comfyui{{.name = "comfyui-frontend-package", .version = "1.30.0"}};
    const Assessment assessment = checkGoal("comfyui", "windows-comfyui", comfyui);
    EXPECT_THAT(titlesOf(assessment.findings), Contains("warning package-mismatch"));
    EXPECT_EQ(assessment.applications.at(0).goal, "comfyui");
}

TEST(GoalCheck, FasterWhisperIsNotReadyWithoutCublas12) {
    const Assessment assessment =
        checkGoal("faster-whisper", "rtx-3060-pytorch", {{.name = "faster-whisper", .version = "1.2.1"}});
    EXPECT_THAT(titlesOf(assessment.findings), Contains(HasText("library-missing")));
    EXPECT_NE(assessment.verdict, Verdict::Ready);
}

TEST(GoalCheck, FasterWhisperIsNotCalledByItsHelpersName) {
    Snapshot snapshot = MachineFolder("rtx-3060-python-too-new").probe();
    const auto check = [&] { return assess(snapshot, frozenCatalog(), {}, {.goal = "faster-whisper"}); };
    EXPECT_THAT(check().findings, Contains(testing::Field(&Finding::summary, HasText("No version of faster-whisper"))));
    snapshot.environments.at(0).python = "3.12.3";
    snapshot.environments.at(0).externally_managed = true;
    const Plan plan = check().plan;
    EXPECT_EQ(plan.goalTitle(), "faster-whisper");
    EXPECT_TRUE(plan.in_new_environment);
    EXPECT_THAT(plan.steps, testing::Each(testing::Field(&Step::why, testing::Not(HasText("ONNX")))));
}

} // namespace
} // namespace gpuready::test
