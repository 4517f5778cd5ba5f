#include "engine/backend/llvm/code_generator.h"
#include "engine/backend/llvm/step_table.h"

#include <gtest/gtest.h>

namespace lw {
namespace {

TEST(StepTable, SkipsPaddingAndPrefixesAndCreditsALoopsHeadToItsJump) {
    if (host_target().arch != "x86") {
        GTEST_SKIP() << "the code is that of x86";
    }
    const CodeGenerator starts_llvm(host_target());
    const std::vector<uint8_t> code{
        0x31, 0xc0,       // 0: xor eax, eax
        0x66, 0x90,       //    nop
        0xff, 0xc0,       // 1: inc eax
        0xf0, 0xff, 0x07, // 2: lock inc [rdi]
        0x39, 0xf0,       // 3: cmp eax, esi
        0x75, 0xf7,       // 4: jne 1
        0xc3,             // 5: ret
    };
    const StepTable table(code);
    EXPECT_EQ(table.before(0).position, 0);
    EXPECT_EQ(table.before(4).position, 4);
    EXPECT_EQ(table.before(4).offset, 12U);
    EXPECT_EQ(table.before(6).position, 1);
    EXPECT_EQ(table.before(9).position, 2);
    EXPECT_EQ(table.before(13).position, 4);
}

} // namespace
} // namespace lw
