#pragma once

#include "engine/live/playback/playback.h"
#include "views/playback/picture/board.h"

#include <gtest/gtest.h>

#include <set>

namespace lw::board {

constexpr QSize usual_size(1200, 520);

/// Points of a grid of two dimensions, as x and y.
using Points = std::set<std::pair<int, int>>;

/// All from (x, y) on, in so many columns and rows.
Points points_in(int x, int y, int columns, int rows);

/// A blur of three across and then three down, with that schedule.
std::string blur_with(const std::string& schedule);
/// One stage that copies its input, with that schedule.
std::string copy_with(const std::string& schedule);

/// Throws if it cannot be played.
Runner runner_of(const std::string& text, const std::vector<int>& size, const std::string& target = "host",
                 bool scales = false);

/// A real run, and what is drawn of it.
class Played {
public:
    explicit Played(const std::string& text, const std::vector<int>& size = {8, 8}, const std::string& target = "host");

    const Trace& trace() const { return state.runners.front().playback->replay->trace(); }
    GridId grid(const std::string& name) const;
    CellId cell(const std::string& name, const std::vector<int32_t>& point) const;

    /// Goes to the tick of one of a cell's stores, counted from 0.
    void seek(const std::string& name, const std::vector<int32_t>& point, int store = 0);
    void seek(Tick tick);
    void seek_end() { seek(state.end()); }

    /// Of the first runner.
    const Layer& layer() const { return list.runners.front().layer; }
    const CellMark& mark(const std::string& name, const std::vector<int32_t>& point) const;
    Points where(const std::string& name, const std::function<bool(const CellMark&)>& holds) const;
    Points with_look(const std::string& name, CellMark::Look look) const;
    /// For each outline of that kind on a grid, the points that lie in its box.
    std::vector<Points> outlined(const std::string& name, Outline::Kind kind) const;
    /// How many labels of the whole picture have just those words.
    int count_of(const QString& words) const;

    PlayState state;
    QSize size = usual_size;
    Board board;
    DrawList list;
};

} // namespace lw::board
