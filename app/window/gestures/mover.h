#pragma once

#include "app/window/gestures/offer_words.h"
#include "app/window/legwork.h"
#include "views/loops/nest_subject.h"

#include <array>
#include <deque>

namespace lw {

class CodeEdit;
class LoopsView;
class MainWindow;
class SourceTabs;

/// What all gestures share: the version that they start from, and the way from a move to an edit of the source.
class Mover : public QObject {
public:
    using Version = std::shared_ptr<const LoweredResult>;
    /// Gives a legal move, or one that says why there is none. It runs off the window's thread.
    using Search = std::function<Proposal(const std::stop_token&)>;

    explicit Mover(MainWindow& window);

    MainWindow& window() const { return window_; }
    SourceTabs& sources() const;
    /// The editor in front.
    CodeEdit& code() const;
    /// The nest that the Loops pane shows: the document's own, or a stand-in.
    LoopsView& loops() const;
    /// Both of those.
    std::array<LoopsView*, 2> nests() const;
    /// The same thing in the version's own nest. Nothing if the nest on show is a stand-in that does not have its
    /// loops.
    NestSubject own_subject(const Version& version, const NestSubject& shown) const;
    /// Why that is nothing.
    GestureNote::Words why_not_own() const;
    /// Says so, if the nest on show has other factors than the text.
    bool declines_factors();
    GestureNote& note() const { return *note_; }

    /// That of the nest on show, or null unless it is of the text as it is now.
    Version current() const;
    /// Why it is null.
    GestureNote::Words why_not_current() const;
    /// Keys can come faster than their results, so each waits for the version that the one before leaves.
    void when_current(std::function<void(const Version&)> gesture);

    /// Makes the move that a search finds, and says what it was.
    void make(Search search);
    /// Edits the source. If that would change other stages too, it first asks at a point of the screen.
    void take(const Proposal& proposal, QPoint on_screen);
    void tell(GestureNote::Words words);

private:
    void advance();
    void ask_for_reach(const Proposal& all, const Proposal& only, QPoint on_screen);
    void write(const Proposal& proposal);

    MainWindow& window_;
    GestureNote* note_;
    Version version_;
    /// The latest revision ended without a nest.
    bool has_failed_ = false;
    bool is_asking_ = false;
    std::deque<std::function<void(const Version&)>> waiting_;
    /// The shared factor that was last changed for all its stages, so that the next step need not ask again.
    std::optional<std::pair<StageName, std::string>> factor_for_all_;
    Legwork legwork_;
};

} // namespace lw
