#pragma once

#include "engine/base/listing.h"

#include <memory>
#include <unordered_map>

namespace lw {

/// A listing as a tree of lines that fold. What the user folded or opened stays so in the listings that follow.
class Outline {
public:
    /// Tells a line from the others, and mostly finds it again after an edit.
    using Key = size_t;

    /// Which of the folds that a listing comes with are open from the start.
    enum class Detail : uint8_t { Folded, Bounds, Everything };

    void set_listing(std::shared_ptr<const Listing> listing);
    const Listing& listing() const { return *listing_; }
    int size() const { return static_cast<int>(nodes_.size()); }
    const Listing::Line& operator[](int line) const { return listing_->lines[line]; }

    /// -1 for a line at the top level.
    int parent(int line) const { return nodes_[line].parent; }
    /// The first line after all that is inside this one.
    int end(int line) const { return nodes_[line].end; }
    bool can_fold(int line) const { return end(line) > line + 1; }
    bool is_folded(int line) const { return nodes_[line].folded; }
    /// The next line that shows, or `size()`.
    int next_shown(int line) const { return is_folded(line) ? end(line) : line + 1; }
    /// The line itself, or the outermost folded line that hides it.
    int shown_for(int line) const;
    /// Whether it is folded over a line that was added or removed.
    bool hides_changes(int line) const { return is_folded(line) && nodes_[line].holds_changes; }
    Key key(int line) const { return nodes_[line].key; }
    /// -1 if no line has that key.
    int line_with(Key key) const;

    void set_folded(int line, bool folded);
    /// Opens whatever hides the line.
    void expose(int line);
    /// Folding all leaves a line open that holds the whole listing.
    void fold_all(bool folded);
    /// Forgets the user's folds. The detail holds for the listings that follow too.
    void reset_folds(Detail detail);

    /// `parallel yo › for xo › produce grad_x`, for the lines that hold this one.
    std::vector<std::string> path_to(int line) const;

private:
    struct Node {
        int parent = -1;
        int end = 0;
        Key key = 0;
        bool folded = false;
        bool holds_changes = false;
    };

    void link_lines();
    void assign_keys();
    bool starts_folded(int line) const;

    std::shared_ptr<const Listing> listing_ = std::make_shared<Listing>();
    std::vector<Node> nodes_;
    std::unordered_map<Key, bool> user_folds_;
    Detail detail_ = Detail::Folded;
};

} // namespace lw
