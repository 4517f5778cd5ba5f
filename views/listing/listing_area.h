#pragma once

#include "engine/analysis/listing/heat.h"
#include "views/common/selection/run_point.h"
#include "views/listing/page.h"

#include <QAbstractScrollArea>

namespace lw {

/// The lines of a listing, with mouse and keyboard. Painting costs what the screen holds, however long the listing is.
class ListingArea : public QAbstractScrollArea {
    Q_OBJECT

public:
    explicit ListingArea(Selection& selection);

    void set_listing(std::shared_ptr<const Listing> listing);
    /// It is of the listing on show, and goes with it.
    void set_heat(const Heat& heat);
    /// Marks the store, and gives the loops round it their values. It goes with the listing.
    void set_run_point(const RunPoint& point, bool scrolls);
    void set_wrapping(bool wrapping);
    void set_diff(bool is_diff);
    void reset_folds(Outline::Detail detail);
    void scroll_to(int line) { arrange_from(line, 0); }
    /// Steps through the names on the cursor's line, for those who do not point with a mouse.
    void point_at_next_symbol();

    /// Marks every match and goes to the first from the reader's position on.
    void search(const QString& needle);
    void step_match(bool forward);
    /// The marked text, else the cursor's line.
    QString text_to_copy() const;

    const ListingPage& page() const { return page_; }
    /// The labels of the run's loops that have scrolled away or have no line, as an unrolled one has not.
    QStringList values_out_of_sight() const;
    /// -1 if the listing is empty.
    int top_line() const;
    /// Of the first row of a line that shows, in the viewport.
    QRect line_rect(int line) const;
    QRect token_rect(TokenPlace place) const;

signals:
    /// The cursor, the scrolling or the matches changed.
    void moved();
    /// `page().pointed` is another. Unless `at_once`, the pointer may only be passing.
    void pointed(bool at_once);

protected:
    bool event(QEvent* event) override;
    bool viewportEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    /// Lays the rows out again, with the line that was at the top still there.
    void arrange();
    void arrange_from(int top, int offset);
    int row_at(int y) const;
    TextPoint point_at(QPoint position) const;
    bool is_on_chevron(QPoint position) const;
    TokenPlace symbol_at(QPoint position) const;
    void set_pointed(TokenPlace symbol, bool at_once);
    void toggle(int line);
    /// Follows a jump, or else folds or unfolds.
    void activate(int line);
    void link_lines();
    void reveal(TextPoint point);
    void go_to_match(int match);
    void choose(TextPoint point);
    void move_cursor(int rows, bool extend);
    /// Scrolls on from a head that is in sight, as far as that stays so.
    void show_body_of(int line);
    void follow_selection();
    void copy() const;
    void select_all();

    Selection& selection_;
    ListingPage page_;
    RunPoint point_;
    bool wrapping_ = true;
    std::string needle_;
    /// Where marking text began.
    TextPoint anchor_;
    bool dragging_ = false;
    /// Something was chosen while this was behind another tab.
    bool behind_selection_ = false;
    /// It has come into sight, and a listing that was asked for only then may be on its way.
    bool awaits_listing_ = false;
};

} // namespace lw
