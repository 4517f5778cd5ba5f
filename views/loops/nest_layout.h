#pragma once

#include "engine/analysis/nest.h"

#include <QRect>
#include <QString>

#include <set>

namespace lw {

/// Where each node of a nest is drawn. It points into the nest.
struct NestLayout {
    enum class Kind : uint8_t {
        /// A loop, a branch or a kernel, as an outline round what it runs, under a header.
        Frame,
        Allocation,
        /// A row for a directive that makes no loop.
        Mark,
        Barrier,
        Copy,
        /// A stage, with room for its innermost loops.
        Card,
        /// A loop inside a card.
        Chip,
        /// A Func that is inlined into the stage of a card. Its node is the card's.
        Tag,
    };

    /// How a Card makes room for its Chips.
    enum class Fit : uint8_t {
        /// Beside the name.
        Roomy,
        /// Beside the name, smaller and without icons.
        Compact,
        /// Under the name.
        Stacked,
    };

    struct Item {
        Kind kind = Kind::Frame;
        const Nest::Node* node = nullptr;
        /// The node whose time stands beside the item: for a Card, its outermost loop. Null where none does.
        const Nest::Node* timed = nullptr;
        int parent = -1;
        QRect box;
        /// The part that holds the item's own words.
        QRect header;
        bool folded = false;
        /// Of a Card and its Chips.
        Fit fit = Fit::Roomy;
        /// Of a Tag.
        std::string_view inlined;

        /// Round the trip count of a loop.
        QRect trips() const;
        /// The part of a Frame's header that folds it.
        QRect chevron() const { return {header.left(), header.top(), 22, header.height()}; }
    };

    /// Of an Allocation's notes, and of each mark at the foot of a Card.
    static constexpr int note_height = 18;
    /// Before the first Tag of a card, for the word "inlined".
    static constexpr int tag_indent = 43;

    /// Each before those inside it.
    std::vector<Item> items;
    /// Of the whole drawing. It is wider than was asked only if the nest cannot be drawn any narrower.
    QSize size;
    /// Without times, each loop has a row of its own, with room for its turns.
    bool is_timed = true;
    /// The column of times, from top to bottom.
    QRect times;
    /// Under the nest: one row each for the time that no loop has.
    QRect idle;
    QRect unattributed;

    /// Where an item's time and bar stand.
    QRect time_cell(const Item& item) const;
    /// The innermost item at a point, or the one whose time stands there; else -1.
    int item_at(QPoint point) const;
};

/// The keys of the nodes that the user has folded, or unfolded if they start folded.
using FoldedLoops = std::set<std::string>;

/// A branch that is not taken starts folded.
bool is_folded(const FoldedLoops& folded, const Nest::Node& node);
void set_folded(FoldedLoops& folded, const Nest::Node& node, bool fold);

NestLayout lay_out(const Nest& nest, const FoldedLoops& folded, int width, bool is_timed = true);

/// The words of a loop's header: `for`, `xi`, `×32`. A vector loop has no name in a card.
struct LoopWords {
    QString keyword;
    QString name;
    QString trips;
};

LoopWords loop_words(const Nest::Node& node, NestLayout::Kind kind);

} // namespace lw
