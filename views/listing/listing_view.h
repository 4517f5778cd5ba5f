#pragma once

#include "engine/base/listing.h"

#include <QWidget>

#include <memory>

class QBoxLayout;
class QToolButton;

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
    /// Stands in the bar in place of the reader's position, unless it is empty.
    void set_caption(const QString& caption);
    const QString& caption() const { return caption_; }
    /// In the bar, before its own buttons.
    void add_button(QAction* action);
    /// Opens the search field and puts the keyboard in it.
    void show_search();
    void find_next(bool backwards = false);

    const Listing& listing() const;
    ListingArea& area() const { return *area_; }

protected:
    void replace_unfold_button(QWidget* control);
    void paintEvent(QPaintEvent* event) override;

private:
    QString path() const;

    ListingArea* area_;
    FindBar* find_bar_;
    /// Holds the place in the bar where the path is drawn.
    QWidget* path_;
    QBoxLayout* bar_;
    QToolButton* unfold_;
    QString caption_;
};

} // namespace lw
