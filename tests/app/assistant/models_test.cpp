#include "app/assistant/models.h"
#include "app/assistant/samples.h"
#include "app/rules/assess.h"
#include "probes/platform/memory.h"
#include "tests/support/frozen_catalog.h"
#include "tests/support/printers.h"

namespace gpuready {
namespace {

TEST(WhatFits, CountsThisComputersMemoryAndNoOtherMachines) {
    Assessment machine = assess(findSample("rx-9070-xt")->snapshot, test::frozenCatalog());
    const auto largest = [&] { return whatFitsOn(machine, test::frozenCatalog()).back().fits.front(); };
    machine.origin = Origin::Sample;
    const ModelFit elsewhere = largest();
    EXPECT_EQ(elsewhere.fits, Fits::Partly);

    machine.origin = Origin::ThisComputer;
    EXPECT_EQ(largest().options.main_memory_bytes, mainMemoryBytes());
    EXPECT_EQ(largest().fits, elsewhere.left_over_bytes > mainMemoryBytes() ? Fits::No : Fits::Partly);
}

} // namespace
} // namespace gpuready
