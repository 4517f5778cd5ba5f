#pragma once

#include "views/advice/advice_card.h"

#include <QAbstractScrollArea>

class QPushButton;

namespace lw {

/// The advice on one revision, and the text that it speaks of.
struct AdviceList {
    std::shared_ptr<const Sources> sources;
    std::vector<Advice> advice;
};

/// A line for each piece of advice. The current one is open, and has the button that applies its fix.
class AdviceView : public QAbstractScrollArea {
    Q_OBJECT

public:
    AdviceView();

    /// The current one stays so if it is given again, and else the first is.
    void set_advice(std::shared_ptr<const AdviceList> list);
    const AdviceList& list() const { return *list_; }
    /// -1 if there is none.
    int current() const { return current_; }
    void set_current(int index);
    /// A fix holds only for the text that it was tried on.
    void set_applicable(bool applicable);

signals:
    void chosen(int index);
    void fix_asked();
    /// For the factor of the directive at fault.
    void sweep_asked();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void scrollContentsBy(int dx, int dy) override;

private:
    void lay_out();
    void place_button();
    int top_of(int index) const;
    int card_at(QPoint point) const;
    void choose(int index);

    std::shared_ptr<const AdviceList> list_ = std::make_shared<AdviceList>();
    std::vector<AdviceCard> cards_;
    QWidget* buttons_;
    QPushButton* apply_;
    QPushButton* sweep_;
    int current_ = -1;
    int hovered_ = -1;
};

} // namespace lw
