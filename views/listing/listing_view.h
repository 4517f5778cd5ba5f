#pragma once

#include "engine/analysis/profile.h"
#include "engine/base/listing.h"

#include <QWidget>

#include <memory>

namespace lw {

class FindBar;
class ListingArea;
class Selection;

/// Lowered code, LLVM or assembly, under a bar that says where the reader is.
class ListingView : public QWidget {
    Q_OBJECT

public:
    explicit ListingView(Selection& selection);

    /// Keeps folds, scrolling and the search. Takes the heat away, since that was of other statements.
    void set_listing(std::shared_ptr<const Listing> listing);
    /// For the lowered code, whose lines are the statements that a profile times. May be null.
    void set_profile(const std::shared_ptr<const Profile>& profile);
    /// Opens the search field and puts the keyboard in it.
    void show_search();
    void find_next(bool backwards = false);

    const Listing& listing() const;
    ListingArea& area() const { return *area_; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString path() const;

    ListingArea* area_;
    FindBar* find_bar_;
    /// Holds the place in the bar where the path is drawn.
    QWidget* path_;
};

} // namespace lw
