#include "app/assistant/next_step.h"
#include "app/model/assessment.h"
#include "app/planner/rendering.h"
#include "app/planner/variables.h"
#include "app/rules/assess.h"
#include "tests/support/commands.h"
#include "tests/support/frozen_catalog.h"
#include "tests/support/machine_folder.h"
#include "tests/support/paths.h"
#include "tests/support/printers.h"

#include <QFile>
#include <algorithm>

namespace gpuready {
namespace {

using testing::Not;

Assessment assessed(const QString& machine) {
    return assess(test::MachineFolder(machine).probe(), test::frozenCatalog());
}

QString withPackages(const QString& like, const QString& packages) {
    return QString(R"({"like": "%1", "environments": {"/home/user/project/.venv": {"packages": {%2}}}})")
        .arg(like, packages);
}

TEST(Advice, WhereNoGpuServesItListsChoicesAndInstallsNothing) {
    for (const char* machine : {"ubuntu", "rx-580"}) {
        const Finding finding = assessed(machine).findings.at(0);
        EXPECT_GT(finding.fix.size(), 1U);
        for (const Step& step : finding.fix) {
            EXPECT_TRUE(step.alternative && (!step.hasAction() || commandOf(step) == "gpuready plan ollama"))
                << step.why.toStdString();
        }
    }
}

TEST(Advice, AWorkingCpuBuildStaysWhereNoGpuServes) {
    for (const char* machine : {"ubuntu", "rx-580"}) {
        const Assessment assessment = assessed(withPackages(machine, R"("torch": "2.8.0+cpu")"));
        EXPECT_TRUE(assessment.plan.steps.empty());
        for (const Finding& finding : assessment.findings) {
            EXPECT_THAT(finding.evidence.join(' '), Not(HasText("The steps")));
        }
    }
}

TEST(Advice, ADamagedBuildIsRepairedAndKeptWhereNoGpuServes) {
    Snapshot snapshot = test::MachineFolder("rtx-3060-pytorch-hollow").probe();
    snapshot.gpus->clear();
    snapshot.nvidia = {};
    const Assessment assessment = assess(snapshot, test::frozenCatalog());
    const Plan& plan = assessment.plan;
    EXPECT_THAT(plan.summary, HasText("The steps repair the installed one"));
    ASSERT_EQ(plan.steps.size(), 2U);
    EXPECT_THAT(commandOf(plan.steps[0]), HasText("--force-reinstall --no-deps torch==2.6.0"));
    EXPECT_THAT(commandOf(plan.steps[1]), testing::AllOf(HasText("import torch"), Not(HasText("cuda"))));
    EXPECT_EQ(whyNoRepair(assessment), "");
}

TEST(Advice, ReplacingABuildThatWorksIsOptional) {
    const Plan plan = assessed("rtx-3060-pytorch").plan;
    EXPECT_TRUE(plan.optional);
    EXPECT_TRUE(plan.summary.startsWith("Your PyTorch 2.6.0+cu124 fits")) << plan.summary.toStdString();
    for (const char* machine : {"rtx-3060-cpu-build", "rtx-3060-no-framework", "rx-7900-xtx-hipblaslt-switched-off"}) {
        EXPECT_FALSE(assessed(machine).plan.optional) << machine;
    }
}

TEST(Advice, ACpuFrameworkBesideAWorkingOneGetsNoWholePlan) {
    const Finding finding = assessed("rtx-3060-cpu-onnxruntime-beside-pytorch").findings.at(0);
    ASSERT_EQ(finding.fix.size(), 1U);
    EXPECT_EQ(commandOf(finding.fix[0]), "gpuready plan onnxruntime");
}

TEST(Advice, OnlyAStrictAddOnNeedsPyTorchsMinorCuda) {
    const auto mismatches = [](const QString& package) {
        const QString torch = R"("torch": "2.11.0+cu128", )";
        return std::ranges::count(assessed(withPackages("rtx-3060", torch + package)).findings, "package-mismatch",
                                  &Finding::id);
    };
    EXPECT_EQ(mismatches(R"("torchaudio": "2.11.0+cu126")"), 1);
    EXPECT_EQ(mismatches(R"("torchaudio": "2.11.1+cu126")"), 0);
}

TEST(Advice, TheStackNamesTheVendorThatLacksADriver) {
    EXPECT_EQ(assessed("nvidia-no-driver-beside-radeon").stack.at(1).detail.split(", ").filter("None"),
              QStringList{"None for NVIDIA"});
}

TEST(Advice, AVariableIsChangedInTheMachinesShellAndCanBeRestored) {
    Snapshot snapshot{.variables = std::map<QString, QString>{{"OLD", "a b"}}};
    const Step posix = variablesStep(snapshot, "Why.", {"OLD", "NEW=x=1"});
    EXPECT_EQ(commandOf(posix), "unset OLD; export NEW=x=1");
    EXPECT_EQ(commandOf(posix.undo, Shell::Posix), "export OLD='a b'; unset NEW");
    snapshot.system.os = Os::Windows;
    EXPECT_EQ(commandOf(variablesStep(snapshot, "Why.", {"OLD", "NEW=1"}).action, shellOf(snapshot)),
              "$env:OLD = $null; $env:NEW = '1'");
}

TEST(Advice, TheManualHasEveryFinding) {
    QFile page(test::sourcePath("docs/findings.md"));
    ASSERT_TRUE(page.open(QIODevice::ReadOnly));
    const QString manual = page.readAll();
    QStringList ids;
    for (const FindingRow& finding : bundledCatalog().findings) {
        ids << finding.id;
    }
    ASSERT_FALSE(ids.isEmpty());

    ids.removeIf([&](const QString& id) { return manual.contains("\n| `" + id + "` |"); });
    EXPECT_EQ(ids, QStringList());
}

} // namespace
} // namespace gpuready
