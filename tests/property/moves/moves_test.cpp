// Applies every offered move to random pipelines. See docs/trust.md.

#include "engine/front/edit/switched_off.h"
#include "engine/live/moves/levels.h"
#include "engine/live/moves/offers.h"
#include "tests/property/making/case.h"
#include "tests/property/making/dice.h"
#include "tests/property/running/outcome.h"
#include "tests/support/version.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <set>

namespace lw::property {
namespace {

using Group = Offer::Group;

/// Of the offers of one version, only every so many run as machine code too.
constexpr size_t machine_code_interval = 8;

std::vector<Offer> all_offers(const LoweredResult& version) {
    std::vector<Offer> offers;
    std::set<std::string> texts;
    const OfferSink keep = [&](Offer offer) {
        if (texts.insert(offer.attempt.text).second) {
            offers.push_back(std::move(offer));
        }
    };
    const DropSink keep_drop = [&](Drop drop) { keep(std::move(drop.offer)); };
    std::set<FuncId> computed;
    for (const Nest::Node* node : all_nodes(version.nest.roots)) {
        offer_moves(version, *node, keep);
        if (node->as<Nest::Loop>()) {
            loop_drops(version, *node, keep_drop);
        }
        computed.insert(node->func);
    }
    for (const FuncId func : version.lowered->order) {
        if (!computed.contains(func)) {
            offer_moves(version, func, keep);
        }
    }
    return offers;
}

void expect_switches_on_again(const Offer& offer, const std::string& before) {
    const std::vector<SwitchedOff> comments = switched_off(offer.attempt.text);
    std::string text = offer.attempt.text;
    for (auto comment = comments.rbegin(); comment != comments.rend(); ++comment) {
        text = edited(text, switch_on(text, comment->comment));
    }
    if (switched_off(before).empty()) {
        EXPECT_EQ(text, before);
    }
}

class Walk {
public:
    /// Tries all offers, takes one of them, and so on.
    void run(uint32_t seed, const Menu& menu, int steps) {
        SCOPED_TRACE(fmt::format("seed {}", seed));
        const std::string source = source_of(random_case(seed, menu));
        std::string error;
        std::shared_ptr<const LoweredResult> version =
            lowered_version({.path = "case.cpp",
                             .text = source,
                             .bindings = {{"p", "1"}},
                             .target = target_in(source),
                             .size = {SizeChoice::Kind::Given, {{0, 48}, {0, 24}}}},
                            error);
        if (!version) {
            version = lowered_version({.path = "case.cpp", .text = source, .target = target_in(source)}, error);
        }
        Dice dice(seed);
        for (int step = 0; version && step < steps; step++) {
            const std::vector<Offer> offers = all_offers(*version);
            std::vector<const Offer*> accepted;
            for (size_t i = 0; i < offers.size(); i++) {
                if (check(text_of(*version), offers[i], i % machine_code_interval == 0)) {
                    accepted.push_back(&offers[i]);
                }
            }
            version = accepted.empty() ? nullptr : dice.one_of(accepted)->attempt.lowered;
        }
    }

    /// A test that passes because nothing was offered would prove nothing.
    void expect_accepted(std::initializer_list<Group> groups) {
        for (const Group group : groups) {
            EXPECT_GT(accepted_[group], 0) << group_title(group);
        }
        for (const auto& [group, count] : accepted_) {
            fmt::print("{:>11} {}\n", group_title(group), count);
        }
        fmt::print("{} could not be judged\n", unjudged_);
    }

private:
    bool check(const std::string& before, const Offer& offer, bool with_machine_code) {
        const Attempt& tried = offer.attempt;
        SCOPED_TRACE(fmt::format("{} on {} gives\n{}", offer.label, to_string(offer.move.stage), tried.text));
        EXPECT_EQ(edited(before, tried.edit), tried.text);
        EXPECT_EQ(edited(tried.text, inverse(before, tried.edit)), before);
        if (offer.group == Group::Directive) {
            expect_switches_on_again(offer, before);
        }
        const Outcome outcome = try_source(tried.text, with_machine_code, [](Phase) {});
        EXPECT_TRUE(!outcome.failed() && outcome.verdict != Verdict::Refused) << to_string(outcome);
        (outcome.verdict == Verdict::Accepted ? accepted_[offer.group] : unjudged_)++;
        return outcome.verdict == Verdict::Accepted;
    }

    std::map<Group, int> accepted_;
    int unjudged_ = 0;
};

/// `LOOPWRIGHT_SEEDS=FIRST:COUNT` chooses others.
std::pair<uint32_t, uint32_t> seeds(uint32_t count) {
    uint32_t first = 0;
    if (const char* given = std::getenv("LOOPWRIGHT_SEEDS")) {
        const std::string text = given;
        first = std::stoul(text);
        count = std::stoul(text.substr(text.find(':') + 1));
    }
    return {first, first + count};
}

void walk_each(uint32_t count, const Menu& menu, int steps, std::initializer_list<Group> expected) {
    Walk walk;
    for (auto [seed, end] = seeds(count); seed < end; seed++) {
        walk.run(seed, menu, steps);
    }
    walk.expect_accepted(expected);
}

TEST(RandomMoves, KeepTheResultOfUnscheduledPipelines) {
    walk_each(3, {.has_schedule = false}, 3,
              {Group::Kind, Group::Split, Group::Tile, Group::Order, Group::Compute, Group::Wrap});
}

TEST(RandomMoves, KeepTheResultOfScheduledPipelines) {
    walk_each(
        4, {.without = {"careless", "allow_race_conditions"}}, 1,
        {Group::Kind, Group::Tail, Group::Compute, Group::Store, Group::Reduction, Group::Copy, Group::Directive});
}

TEST(RandomMoves, KeepTheResultOnAGpu) {
    walk_each(2, {.is_for_gpu = true, .has_schedule = false}, 2, {Group::Gpu});
}

} // namespace
} // namespace lw::property
