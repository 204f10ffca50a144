#include "tests/ui/setup_driver.h"

#include <QMessageBox>
#include <QPlainTextEdit>

namespace gpuready::test {
namespace {

class SetUpForMe : public testing::Test {
protected:
    void startAndHang() const {
        uv.whileInstalling("sleep 600");
        driver->install("Downloading");
        ASSERT_TRUE(made());
    }

    bool made() const { return QFile::exists(uv.environment()); }

    FakeUv uv;
    std::optional<SetupDriver> driver{uv};
};

TEST_F(SetUpForMe, ShowsTheCommandsThenInstallsAndGoesOnWithTheNewEnvironment) {
    driver->click("commands-button");
    EXPECT_THAT(driver->text(), HasText("uv pip install --python " + uv.environment()));
    EXPECT_FALSE(made());
    driver->install("is installed");
    EXPECT_EQ(driver->heading(), "PyTorch is installed, and runs on your GPU.");
    driver->click("log-button");
    EXPECT_THAT(driver->the<QPlainTextEdit>("log-text").toPlainText(), HasText("Downloading torch"));

    driver->click("next");
    EXPECT_TRUE(driver->shown("test-page"));
    driver->click("go-ready");
    driver->click("ways-button");
    EXPECT_THAT(driver->text(), testing::AllOf(HasText("source " + uv.environment() + "/bin/activate"),
                                               HasText("ipykernel"), HasText("Select Interpreter")));
    EXPECT_EQ(driver->window_state.assessment()->snapshot.environments.at(0).path, uv.environment());
    EXPECT_EQ(loadGuide(guideFile()).python, uv.environment());
}

TEST(FixItForMe, ShowsTheChangesRepairsAndCanBeUndone) {
    const FakeUv uv;
    uv.makeEnvironment();
    const QString old_build = uv.environment() + "/lib/python3.12/site-packages/torch-2.6.0+cpu.dist-info";
    const RepairDriver driver(uv);
    EXPECT_THAT(driver.text(), HasText("torch 2.6.0+cpu becomes"));
    driver.pressBlue();
    driver.waitForText("A copy of the old environment is kept");
    EXPECT_FALSE(QFile::exists(old_build));

    driver.click("next");
    driver.click("go-install");
    driver.click("undo");
    driver.waitFor([&] { return driver.shown("setup-page") != nullptr; });
    EXPECT_TRUE(QFile::exists(old_build));
}

TEST(WithoutAGpu, TheBlueButtonInstallsOnceTheCpuIsChosen) {
    const FakeUv uv;
    const WindowDriver driver({}, uv.computer("no-gpu-in-a-virtual-machine"), {.setup = {.wheels = uv.wheels()}});
    driver.chooseGoal("faster-whisper");
    driver.pressBlue();
    EXPECT_EQ(driver.the<QPushButton>("set-up").text(), "Install faster-whisper for the CPU instead");
    driver.click("set-up");
    driver.waitForText("This environment will not use a GPU");
    EXPECT_EQ(driver.blue().text(), "Install");
}

TEST(WithoutAGpu, WhatIsInstalledIsNotOfferedAgain) {
    const FakeUv uv;
    uv.makeEnvironment({"faster_whisper-1.2.1", "ctranslate2-4.9.5", "av-18.0.0", "onnxruntime-1.23.2"});
    const WindowDriver driver({{.python = uv.environment()}}, uv.computer("no-gpu-in-a-virtual-machine"));
    driver.chooseGoal("faster-whisper");
    driver.pressBlue();
    EXPECT_FALSE(driver.shown("set-up"));
    EXPECT_EQ(driver.the<QPushButton>("whole-plan").text(), "Use faster-whisper on the CPU instead");
}

TEST(PickAProject, PlansForItOrSaysWhyItCannotBeRead) {
    const QTemporaryDir project;
    const WindowDriver driver(MachineFolder("rtx-5070-ti").probe());
    writeFile(project.filePath("requirements.txt"), "torch=2.1.2");
    driver.click("pick-project");
    driver.answerFileDialog(project.path());
    EXPECT_THAT(driver.text(), HasText("line 1"));
    writeFile(project.filePath("requirements.txt"), "torch==2.1.2");
    driver.drop("gpu-page", {project.path()});
    driver.pressBlue();
    driver.click("whole-plan");
    EXPECT_THAT(driver.heading(), HasText("what the project needs"));
    EXPECT_THAT(driver.text(), HasText("becomes 2.7.1"));
    driver.waitForAll();

    const WindowDriver next_day(MachineFolder("rtx-5070-ti").probe());
    next_day.wait();
    EXPECT_TRUE(next_day.window_state.assessment()->plan.request.project);
}

TEST_F(SetUpForMe, RefusesAFolderThatHasFiles) {
    const QTemporaryDir occupied;
    writeFile(occupied.filePath("thesis.txt"), "mine");
    driver->typeFolder(occupied.path());
    EXPECT_FALSE(driver->shown("start"));

    driver->click("pick-folder");
    driver->answerFileDialog(occupied.path());
    EXPECT_EQ(driver->blue().text(), "Install");
    EXPECT_EQ(driver->the<QLineEdit>("folder").text(), occupied.filePath("pytorch-env"));
}

TEST_F(SetUpForMe, SaysWhyItFailedAndCanBeTriedAgain) {
    uv.whileInstalling("echo 'No space left on device (os error 28)'; exit 1");
    driver->install("was removed");
    EXPECT_EQ(driver->heading(), "The disk is full.");
    EXPECT_FALSE(made());
    EXPECT_EQ(loadGuide(guideFile()).python, "");
    uv.whileInstalling("true");
    driver->install("is installed");
    EXPECT_TRUE(made());
}

TEST_F(SetUpForMe, RunsOnBehindOtherPagesUntilCancelled) {
    startAndHang();
    driver->click("go-samples");
    driver->click("sample-v100");
    driver->click("show-setup");
    driver->click("cancel");
    driver->waitForText("cancelled");
    EXPECT_FALSE(made());
}

TEST_F(SetUpForMe, ClosingTheWindowAsksAndThenCleansUp) {
    startAndHang();
    driver->window.close();
    driver->the<QMessageBox>({}).defaultButton()->click();
    settle();
    EXPECT_TRUE(driver->shown("cancel") && made());

    driver->window.close();
    driver->click("stop-and-close");
    driver->waitFor([this] { return !driver->window.isVisible(); });
    EXPECT_FALSE(made());
}

TEST_F(SetUpForMe, TheProgramsEndCleansUpToo) {
    startAndHang();
    driver.reset();
    EXPECT_FALSE(made());
}

} // namespace
} // namespace gpuready::test
