#include "engine/analysis/playback/stories/cell_story.h"
#include "engine/analysis/playback/stories/stepping.h"
#include "engine/analysis/playback/stories/store_story.h"
#include "engine/lower/lower.h"
#include "engine/pipeline/pipeline.h"
#include "tests/unit/replay/varied_runs.h"

#include <gmock/gmock.h>

#include <set>

namespace lw {
namespace {

using Age = PointRead::Age;
using testing::ElementsAre;

EventId first_store(const Playback& playback, std::string_view grid, const std::vector<int32_t>& point) {
    return playback.replay->stores_of(played::cell(playback.replay->trace(), grid, point))[0];
}

std::vector<Age> ages_at(const Playback& playback, EventId event) {
    std::vector<Age> ages;
    std::ranges::transform(story_of_store(playback.replay->trace(), event).reads, std::back_inserter(ages),
                           &PointRead::age);
    return ages;
}

/// By a name such as `blur_y.y`.
PlaceId loop_named(const Playback& playback, const std::string& name) {
    const Pipeline& pipeline = *playback.lowered->pipeline;
    for (const LoopActivity& loop : playback.replay->loops()) {
        const Place& place = playback.lowered->lowered->tree[loop.loop];
        if (pipeline.name_of(place.stage) + "." + (*pipeline.ir)[place.name].name == name) {
            return loop.loop;
        }
    }
    throw std::invalid_argument("no loop " + name);
}

/// From one end of the run to the other, in ascending order and without the ends.
template <typename StepFrom>
std::vector<Tick> all_stops(const Trace& trace, StepWay way, const StepFrom& step_from) {
    std::vector<Tick> stops;
    for (Tick tick = step_from(way == StepWay::Forward ? 0 : trace.ticks); tick > 0 && tick < trace.ticks;
         tick = step_from(tick)) {
        stops.push_back(tick);
    }
    std::ranges::sort(stops);
    return stops;
}

std::vector<Tick> stops_by_turn(const Replay& replay, PlaceId loop, int32_t thread = 0,
                                StepWay way = StepWay::Forward) {
    return all_stops(replay.trace(), way, [&](Tick tick) { return step_by_turn(replay, tick, loop, thread, way); });
}

TEST(StoreStory, TellsNewValuesFromReusedOnes) {
    const auto ages = [](const char* schedule, int32_t y) {
        const auto playback = played::blurred(schedule);
        return ages_at(*playback, first_store(*playback, "blur_y", {5, y}));
    };
    EXPECT_THAT(ages(played::sliding, 4), ElementsAre(Age::Reused, Age::Reused, Age::New));
    EXPECT_THAT(ages(played::sliding, 0), ElementsAre(Age::New, Age::New, Age::New));
    EXPECT_THAT(ages(played::by_rows, 4), ElementsAre(Age::New, Age::New, Age::New));
    EXPECT_THAT(ages(played::at_root, 4), ElementsAre(Age::Earlier, Age::Earlier, Age::Earlier));
    EXPECT_EQ(ages("", 4), std::vector(9, Age::Given));
}

TEST(StoreStory, HasTheValuesThatMakeItsOwn) {
    const auto playback = played::blurred(played::sliding);
    for (const char* grid : {"blur_x", "blur_y"}) {
        const StoreStory story = story_of_store(playback->replay->trace(), first_store(*playback, grid, {5, 4}));
        ASSERT_EQ(story.reads.size(), 3);
        const int64_t sum =
            story.reads[0].value->payload + story.reads[1].value->payload + story.reads[2].value->payload;
        EXPECT_GT(sum, 0);
        EXPECT_EQ(story.value, Scalar::from_int(Type::unsigned_int(16), sum / 3));
    }
}

TEST(StoreStory, FindsWhatWasReadEarlierForAPoint) {
    const auto playback = played::blurred(played::sliding);
    const Trace& trace = playback->replay->trace();
    const EventId event = first_store(*playback, "blur_y", {5, 4});
    std::vector<CellId> square;
    square.reserve(9);
    for (int32_t at = 0; at < 9; at++) {
        square.push_back(played::cell(trace, "photo", {5 + at % 3, 4 + at / 3}));
    }
    const EarlierReads earlier = earlier_reads(trace, event, {event.index + 1});
    EXPECT_EQ(earlier.cells, square);
    EXPECT_TRUE(earlier.is_complete);
    EXPECT_FALSE(earlier_reads(trace, event, {event.index + 1}, 4).is_complete);
}

TEST(CellStory, CutsALongReductionDownToThePresent) {
    const auto playback = played::sketch("Var x; RDom r(0, 100); Func total; total(x) = 0; total(x) += r;", {1});
    const Replay& replay = *playback->replay;
    const CellStory story = story_of_cell(replay, played::cell(replay.trace(), "total", {0}), 51, 10);
    EXPECT_EQ(story.value->payload, 50 * 51 / 2);
    EXPECT_EQ(story.stores.count, 101);
    EXPECT_EQ(story.stores.done, 52);
    EXPECT_EQ(story.stores.skipped, 47);
    EXPECT_EQ(story.stores.events.size(), 10);
    EXPECT_EQ(story.at_end.repeats, 0);
    EXPECT_THAT(ages_at(*playback, story.telling), ElementsAre(Age::Own));
}

TEST(CellStory, CountsRecomputationAndLooksAhead) {
    const auto playback = played::blurred(played::by_rows);
    const Replay& replay = *playback->replay;
    const CellId cell = played::cell(replay.trace(), "blur_x", {5, 4});
    const CellStory before = story_of_cell(replay, cell, 0);
    EXPECT_FALSE(before.value);
    EXPECT_EQ(before.telling, replay.stores_of(cell)[0]);
    EXPECT_EQ(before.at_end.stores, 3);
    EXPECT_EQ(before.at_end.repeats, 2);

    const CellStory second = story_of_cell(replay, cell, replay.trace()[replay.stores_of(cell)[1]].tick);
    EXPECT_EQ(second.telling, replay.stores_of(cell)[1]);
    EXPECT_EQ(second.readers.done, 1);
    EXPECT_EQ(second.readers.count, 3);
}

TEST(LoopPosition, GivesEachLoopRoundAStore) {
    const auto playback = played::blurred(played::by_rows);
    std::vector<std::tuple<PlaceId, int32_t, int32_t, int32_t>> loops;
    for (const LoopPosition& loop :
         loop_position(playback->replay->trace(), first_store(*playback, "blur_x", {5, 4}))) {
        loops.emplace_back(loop.loop, loop.value, loop.number, loop.trips);
    }
    EXPECT_THAT(loops, ElementsAre(std::tuple(loop_named(*playback, "blur_y.y"), 2, 2, 8),
                                   std::tuple(loop_named(*playback, "blur_x.y"), 4, 2, 3),
                                   std::tuple(loop_named(*playback, "blur_x.x"), 5, 5, 8)));
}

TEST(Stepping, GoesByTheTurnsOfAnyLoop) {
    const auto playback = played::blurred(played::sliding, 4, 3);
    const Replay& replay = *playback->replay;
    EXPECT_THAT(stops_by_turn(replay, loop_named(*playback, "blur_y.y")), ElementsAre(16, 24));
    EXPECT_THAT(stops_by_turn(replay, loop_named(*playback, "blur_x.y")), ElementsAre(4, 8, 16, 24));
    EXPECT_THAT(stops_by_turn(replay, loop_named(*playback, "blur_y.x")),
                ElementsAre(12, 13, 14, 15, 20, 21, 22, 23, 28, 29, 30, 31));
}

TEST(Stepping, GoesByRowsWithoutAChosenLoop) {
    const auto playback = played::blurred(played::at_root, 4, 2);
    const Replay& replay = *playback->replay;
    for (const StepWay way : {StepWay::Forward, StepWay::Back}) {
        const auto step = [&](Tick tick) { return step_by_enclosing_turn(replay, tick, 0, way); };
        EXPECT_THAT(all_stops(replay.trace(), way, step), ElementsAre(4, 8, 12, 16, 20));
    }
    EXPECT_EQ(step_by_enclosing_turn(replay, 6, 0, StepWay::Back), 4);
    EXPECT_EQ(step_by_enclosing_turn(replay, 6, 0, StepWay::Forward), 8);
}

TEST(Stepping, FollowsOneThreadWhereTheirTurnsDiffer) {
    // Row y computes y + 1 points of f and then two of g, so no two threads keep step.
    const auto playback = played::sketch("Var x, y; Func f, g; f(x, y) = x + y; g(x, y) = f(0, y) + f(y, y) + x;"
                                         "g.parallel(y); f.compute_at(g, y);",
                                         {2, 4});
    const Replay& replay = *playback->replay;
    const EventId last_row = first_store(*playback, "g", {0, 3});
    const int32_t thread = replay.trace()[last_row].thread;
    EXPECT_THAT(stops_by_turn(replay, loop_named(*playback, "g.x"), thread), ElementsAre(4, 5));
    EXPECT_EQ(followed_store(replay, 4, thread), last_row);
    EXPECT_EQ(step_by_turn(replay, 0, loop_named(*playback, "g.x"), 0, StepWay::Forward), 1);
}

TEST(Stepping, KeepsThePointAcrossAChangeOfSchedule) {
    const auto before = played::blurred(played::sliding);
    const auto after = played::blurred(played::at_root);
    EXPECT_EQ(same_moment(*before->replay, 93, 0, *after->replay), 80 + 4 * 8 + 5);
    const auto inlined = played::blurred("");
    EXPECT_EQ(same_moment(*after->replay, 72, 0, *inlined->replay), 32);
    EXPECT_EQ(same_moment(*after->replay, 144, 0, *inlined->replay), 64);
    const Trace& trace = after->replay->trace();
    EXPECT_FALSE(same_cell(trace, played::cell(trace, "blur_x", {1, 1}), inlined->replay->trace()));
}

using SteppingAgainstAScan = VariedRunTest;
INSTANTIATE_TEST_SUITE_P(Runs, SteppingAgainstAScan, varied_runs(), testing::PrintToStringParamName());

TEST_P(SteppingAgainstAScan, StopsWhereTheFollowedThreadBeginsATurn) {
    ASSERT_FALSE(replay.loops().empty());
    for (const LoopActivity& loop : replay.loops()) {
        std::set<Tick> of_any;
        std::set<Tick> of_followed;
        for (EventId event{0}; event.index < std::ssize(trace.events); event.index++) {
            for (const LoopPosition& position : loop_position(trace, event)) {
                const Tick tick = trace[event].tick;
                if (position.loop == loop.loop && trace[position.turn].first == tick && tick > 0) {
                    of_any.insert(tick);
                    if (trace[event].thread == 0) {
                        of_followed.insert(tick);
                    }
                }
            }
        }
        const std::vector<Tick> stops = stops_by_turn(replay, loop.loop);
        EXPECT_TRUE(std::ranges::includes(of_any, stops));
        EXPECT_TRUE(std::ranges::includes(stops, of_followed));
        EXPECT_EQ(stops.empty(), of_any.empty());
        EXPECT_EQ(stops, stops_by_turn(replay, loop.loop, 0, StepWay::Back));
    }
}

TEST_P(SteppingAgainstAScan, AlwaysMovesByAnEnclosingTurn) {
    for (Tick tick = 0; tick < trace.ticks; tick++) {
        ASSERT_GT(step_by_enclosing_turn(replay, tick, 0, StepWay::Forward), tick);
        ASSERT_LE(step_by_enclosing_turn(replay, tick + 1, 0, StepWay::Back), tick);
    }
}

} // namespace
} // namespace lw
