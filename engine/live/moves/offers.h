#pragma once

// The legal moves of a version. Each is found by trying it, so these are for another thread than the window's, and
// throw Cancelled. They report each find at once, so that a menu can fill while it is open.

#include "engine/live/moves/attempt.h"

namespace lw {

/// What a version of the pipeline would cost at the current sizes.
struct Prediction {
    /// The operations of all stages, and the steps that they take once vectors and threads share them.
    double work = 0;
    double steps = 0;
    /// The most bytes that are allocated at once.
    double memory = 0;
};

Prediction predict(const LoweredResult& version);
/// "work 1.06× · memory 4.15 MB → 15.4 KB", or "same work and memory".
std::string prediction_text(const Prediction& before, const Prediction& after);

struct Offer {
    /// In the order of a menu. Those with many members suit a submenu.
    enum class Group : uint8_t {
        Kind,
        Split,
        Tile,
        Order,
        Tail,
        Compute,
        Store,
        Wrap,
        Reduction,
        Gpu,
        Copy,
        Directive
    };

    Group group = Group::Kind;
    Move move;
    /// `describe(move)`.
    std::string label;
    /// Always legal.
    Attempt attempt;
    Prediction prediction;
};

std::string_view group_title(Offer::Group group);

using OfferSink = std::function<void(Offer)>;

/// The moves that are worth trying at a node of `from.nest`, untried and in the order of their groups. It is quick.
std::vector<std::pair<Offer::Group, Move>> candidate_moves(const LoweredResult& from, const Nest::Node& node);
/// Those of them that are legal and change something, in the same order.
void offer_moves(const LoweredResult& from, const Nest::Node& node, const OfferSink& sink,
                 const std::stop_token& stop = {});
/// For a Func that has no node, because it is inlined.
void offer_moves(const LoweredResult& from, FuncId func, const OfferSink& sink, const std::stop_token& stop = {});

/// Where something that is dragged may be let go.
struct Drop {
    /// `Nest::Node::key` of a loop. A Func goes inside it, and a loop takes its place. Empty for the root. For inlining
    /// it is that of a consumer's Compute.
    std::string key;
    Offer offer;
};

using DropSink = std::function<void(Drop)>;

/// The stage of a node, or the specialization of it that the node is in.
StageName stage_at(const LoweredResult& from, const Nest::Node& node);

void loop_drops(const LoweredResult& from, const Nest::Node& loop, const DropSink& sink,
                const std::stop_token& stop = {});
void compute_drops(const LoweredResult& from, FuncId func, const DropSink& sink, const std::stop_token& stop = {});
void store_drops(const LoweredResult& from, FuncId func, const DropSink& sink, const std::stop_token& stop = {});

/// The factor of the split that made a loop, and the values that `Move::SetFactor` can give it.
struct FactorScale {
    int64_t value = 1;
    /// Multiples of this keep the factor as symbolic as it is: 8 for `2 * lanes`, and 1 for a plain number.
    int64_t step = 1;
    /// The argument, as it is written.
    Span span;
};

/// Nothing if no split made the loop, or its factor is not known before the run. It tries nothing, so it is quick.
std::optional<FactorScale> factor_scale(const LoweredResult& from, const StageName& stage, const std::string& loop);

} // namespace lw
