#include "app/planner/rendering.h"
#include "db/catalog.h"
#include "tests/app/live/live_fixture.h"
#include "tests/support/paths.h"

#include <QStandardPaths>

namespace gpuready::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

const Package torch{.name = "torch", .version = "2.6.0+cu124", .runtime = "cuda"};

// The real step runner under the real Python, with tests/app/live/scripted_suite.py in place of PyTorch's steps.
class Frameworks : public LiveFixture {
protected:
    Frameworks() {
        request.kernels = false;
        request.frameworks = true;
        request.display_gpu_allowed = true;
    }

    void runSteps(const Json& steps, std::vector<Package> packages = {torch}) {
        // The arguments are -B, the script, and its options.
        writeProgram(workers.path("python"), "export PYTHONPATH=\"${2%/*}\" STEPS=" +
                                                 shellWord(QString::fromStdString(steps.dump()), Shell::Posix) +
                                                 "\nshift 2\necho A start-up hook prints this.\nexec " +
                                                 shellCommand({QStandardPaths::findExecutable("python3"), "-B",
                                                               sourcePath("tests/app/live/scripted_suite.py")},
                                                              Shell::Posix) +
                                                 " \"$@\"");
        snapshot.variables.reset();
        snapshot.environments = {{.path = workers.path(""),
                                  .interpreter = workers.path("python"),
                                  .python = "3.12.3",
                                  .packages = std::move(packages)}};
        run();
    }
};

TEST_F(Frameworks, StartInAnEmptyFolderAndNameTheGpu) {
    runSteps({{"elementwise", "assert os.listdir() == []; print('chatter')"}});
    EXPECT_THAT(outcomes(),
                ElementsAre("pytorch import passed", "pytorch device passed", "pytorch elementwise passed"));
    EXPECT_EQ(result("import").gpu, 0);
    EXPECT_EQ(result("elementwise").environment, 0);
    EXPECT_THAT(newFindingIds(), IsEmpty());
}

TEST_F(Frameworks, AStepThatCrashesOrSpoilsTheProcessDoesNotStopTheOthers) {
    runSteps({{"elementwise", "os.write(2, b'rocBLAS says why\\n'); os.abort()"},
              {"zeros", "pass"},
              {"convolution", "suite.spoilt = True; raise RuntimeError('a sticky error')"},
              {"lstm", "pass"},
              {"training-step", "os._exit(0)"}});
    EXPECT_THAT(outcomes(), ElementsAre("pytorch import passed", "pytorch device passed", "pytorch elementwise failed",
                                        "pytorch zeros passed", "pytorch convolution failed", "pytorch lstm passed",
                                        "pytorch training-step failed"));
    EXPECT_THAT(result("elementwise").message, HasText("rocBLAS says why"));
    EXPECT_THAT(newFindingIds(), ElementsAre("error probe-failed"));
    EXPECT_EQ(newFindings().at(0).evidence.size(), 3);
}

TEST_F(Frameworks, TheCauseOfACrashOutlastsPythonsAccountOfIt) {
    runSteps({{"elementwise", R"(
import math
sys.modules.update({f'package.compiled_{number}': math for number in range(500)})
def a_function_deep_inside_a_framework_and_with_a_long_name(depth):
    if depth == 0:
        os.write(2, b'Could not load library libcudnn_ops.so.9. Error: libcudnn_ops.so.9: cannot open shared object file\n')
        os.abort()
    a_function_deep_inside_a_framework_and_with_a_long_name(depth - 1)
a_function_deep_inside_a_framework_and_with_a_long_name(99))"}});
    EXPECT_THAT(result("elementwise").message, HasText("Could not load library"));
    EXPECT_THAT(result("elementwise").message, HasText("deep_inside"));
    EXPECT_THAT(result("elementwise").message, testing::Not(HasText("compiled_")));
    EXPECT_THAT(newFindingIds(), ElementsAre("error library-missing"));
}

TEST_F(Frameworks, NothingFollowsACrashedImport) {
    snapshot.system.avx = false;
    runSteps({{"import", "os.kill(os.getpid(), 4)"}, {"zeros", "pass"}});
    EXPECT_THAT(outcomes(), ElementsAre("pytorch import failed"));
    EXPECT_THAT(newFindingIds(), ElementsAre("error cpu-lacks-avx"));
}

TEST_F(Frameworks, AWrongBuildIsOneFindingThoughMatmulPasses) {
    const char* fail = "raise RuntimeError('CUDA error: no kernel image is available for execution on the device')";
    runSteps({{"elementwise", fail}, {"matmul-fp32", "pass"}, {"lstm", fail}});
    EXPECT_THAT(newFindingIds(), ElementsAre("error build-lacks-arch"));
    useMachine("rtx-5070-ti");
    runSteps({{"elementwise", fail}});
    EXPECT_THAT(newFindingIds(), IsEmpty()) << "the check has already said so";
}

TEST_F(Frameworks, ASilentFallBackFailsAndItsLogGivesTheCause) {
    runSteps(
        {{"import", "print('Cannot dlopen some GPU libraries.')"}, {"device", "raise CpuFallback('On the CPU.')"}});
    EXPECT_EQ(result("device").fault, Fault::CpuFallback);
    EXPECT_THAT(newFindingIds(), ElementsAre("error library-missing"));
}

TEST_F(Frameworks, AnUnknownErrorFoldsUnderTheCheckOnlyWhereThatCanCauseIt) {
    useMachine("rtx-5070-ti");
    runSteps({{"lstm", "raise RuntimeError('never seen before')"}});
    EXPECT_EQ(newFindings().at(0).caused_by, "build-lacks-arch");
    runSteps({{"import", "raise RuntimeError('never seen before')"}});
    EXPECT_EQ(newFindings().at(0).caused_by, "");
    EXPECT_THAT(newFindings().at(0).summary, HasText("the cause is not known"));
}

TEST_F(Frameworks, JaxIsNotBelievedThatItsInstalledPluginIsMissing) {
    const Json steps{{"import", "print('An NVIDIA GPU may be present on this machine, but a CUDA-enabled jaxlib is not "
                                "installed. Falling back to cpu.')"},
                     {"device", "raise CpuFallback('On the CPU.')"}};
    runSteps(steps, *MachineFolder("rtx-3060-jax").probe().environments.at(0).packages);
    EXPECT_THAT(newFindingIds(), ElementsAre("error probe-failed"));
    snapshot.variables = {{{"CUDA_VISIBLE_DEVICES", ""}}};
    EXPECT_THAT(newFindingIds(), IsEmpty()) << "the check has already said why";
}

TEST_F(Frameworks, ACpuBuildBesideAGpuBuildIsLeftOutButFailsAlone) {
    const Package onnx{.name = "onnxruntime", .version = "1.23.2", .runtime = "cpu"};
    runSteps(Json::object(), {torch, onnx});
    EXPECT_THAT(outcomes(), ElementsAre("pytorch import passed", "pytorch device passed", "onnxruntime start skipped"));
    EXPECT_THAT(newFindingIds(), IsEmpty());
    runSteps({{"device", "raise CpuFallback('On the CPU.')"}}, {onnx});
    EXPECT_THAT(outcomes(), ElementsAre("onnxruntime import passed", "onnxruntime device failed"));
}

TEST_F(Frameworks, NanIsAWrongResult) {
    runSteps({{"lstm", "require_close(float('nan'), 1, 0.01)"}});
    EXPECT_THAT(newFindingIds(), ElementsAre("error wrong-results"));
}

TEST_F(Frameworks, LackingAbilitiesAreLimitsNotErrors) {
    const char* lack = "raise Unsupported('Not on this GPU.')";
    runSteps({{"matmul-bf16", lack}, {"attention-flash", lack}, {"attention-math", "pass"}});
    EXPECT_THAT(newFindingIds(), ElementsAre("info dtype-unsupported", "info attention-fallback"));
}

TEST_F(Frameworks, ShapesStopGrowingAtTheMemoryBound) {
    runSteps(
        {{"matmul", "suite.limit_memory(4000); sizes = [x[0] for x in suite.growing(64, 8192, 0, int, lambda _: int)]\n"
                    "assert sizes == [64, 128, 256, 512], sizes"}});
    EXPECT_EQ(result("matmul").message, "");
}

TEST_F(Frameworks, NeedConsentOnAGpuThatDrawsTheScreen) {
    snapshot.gpus->at(0).drives_display = true;
    request.display_gpu_allowed = false;
    runSteps({{"zeros", "pass"}});
    EXPECT_THAT(outcomes(), ElementsAre("pytorch start skipped"));
    EXPECT_THAT(displayGpuQuestion(snapshot, bundledCatalog()), HasText("RTX 3060"));
    request.frameworks_on_cpu = true;
    runSteps({{"zeros", "pass"}});
    EXPECT_EQ(result("zeros").device, "CPU");
    EXPECT_EQ(result("zeros").gpu, std::nullopt);
}

} // namespace
} // namespace gpuready::test
