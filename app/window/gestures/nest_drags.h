#pragma once

#include "app/window/gestures/mover.h"

namespace lw {

/// The legal places for what is dragged. It tries each, so it is not for the window's thread.
void find_drops(const LoweredResult& from, const NestSubject& dragged, const DropSink& sink,
                const std::stop_token& stop);

/// Lights the legal places while something in the nest is dragged, and makes the move where it is let go.
class NestDrags : public QObject {
public:
    explicit NestDrags(Mover& mover);

private:
    void begin(const NestSubject& shown);
    void follow();
    /// The drop may have to wait until its place has been tried.
    void end(bool dropped);
    void add_legal(const std::string& key, const Proposal& proposal);
    /// Ahead of the search, which may be long in getting there, and does not say why a place is not legal.
    void try_aimed_place();
    const Proposal* aimed_at() const;
    GestureNote::Words words_for_illegal_place() const;
    void stop();

    Mover& mover_;
    Mover::Version from_;
    NestSubject dragged_;
    bool is_dropped_ = false;
    /// By the keys of their places.
    std::map<std::string, Proposal> legal_;
    std::map<std::string, GestureNote::Words> refusals_;
    /// The place that `trial_` was last given.
    std::optional<std::string> tried_;
    Legwork search_;
    Legwork trial_;
};

} // namespace lw
