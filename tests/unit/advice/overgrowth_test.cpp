#include "engine/pipeline/pipeline.h"
#include "tests/unit/advice/advised.h"
#include "tests/unit/live/recorder.h"

#include <gmock/gmock.h>

namespace lw {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(Overgrowth, IsTheOnlyAdviceAndOneFixEndsIt) {
    const Advised start(unscheduled_workload("stencil_chain"), cpu_target);
    ASSERT_EQ(start.all().size(), 1) << start.printed();
    EXPECT_THAT(start.printed(), HasSubstr("'step_1', 'step_2', 'step_3' and 16 more are inlined"));

    const Advised end = start.fixed(start.all().front());
    EXPECT_THAT(end.printed(), Not(HasSubstr("are inlined")));
    EXPECT_LT(20 * end.lowered().pipeline->ir->expr_count(), start.lowered().pipeline->ir->expr_count());
    EXPECT_THAT(end.text(), HasSubstr("vectorize"));
}

TEST(Overgrowth, PastTheLimitOfNodesHasAFixThatLowers) {
    Request request{.text = unscheduled_workload("pyramid_blend"), .goal = Goal::Lower};
    Recorder recorder({.time_limit = std::chrono::minutes(5), .list_lowered = false});
    recorder.submit(request);
    const auto failed = recorder.await<FailedResult>();
    EXPECT_THAT(Recorder::messages_of(*failed), HasSubstr("so that their copies multiply"));

    const Diagnostic::Fix fix = failed->diagnostics.at(0).repair.value_or(Diagnostic::Fix());
    ASSERT_THAT(fix.replacement, HasSubstr("compute_root"));
    request.text.replace(fix.span.begin, fix.span.end - fix.span.begin, fix.replacement);
    recorder.submit(request);
    EXPECT_THAT(recorder.await<LoweredResult>()->diagnostics, testing::IsEmpty());
}

} // namespace
} // namespace lw
