#pragma once

#include "engine/analysis/profile.h"
#include "engine/base/listing.h"

#include <QWidget>

#include <memory>

class QLabel;
class QLineEdit;
class QToolButton;

namespace lw {

class ListingArea;
class Selection;

/// Lowered code, LLVM or assembly, under a bar that says where the reader is and holds the search field.
class ListingView : public QWidget {
    Q_OBJECT

public:
    explicit ListingView(Selection& selection);

    /// Keeps folds, scrolling and the search. Takes the heat away, since that was of other statements.
    void set_listing(std::shared_ptr<const Listing> listing);
    /// For the lowered code, whose lines are the statements that a profile times. May be null.
    void set_profile(const std::shared_ptr<const Profile>& profile);
    /// Puts the keyboard in the search field.
    void show_search();
    void find_next(bool backwards = false);

    const Listing* listing() const;
    ListingArea& area() const { return *area_; }

protected:
    void paintEvent(QPaintEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void show_match_count();

    ListingArea* area_;
    QWidget* bar_;
    QLabel* count_;
    QLineEdit* field_;
    QToolButton* wrap_;
};

} // namespace lw
