#include "views/image/controls/levels_popup.h"

#include "views/common/style/fonts.h"
#include "views/common/style/paint.h"
#include "views/common/style/theme.h"
#include "views/image/controls/footer.h"

#include <QBoxLayout>
#include <QButtonGroup>
#include <QCheckBox>
#include <QLabel>
#include <QLineEdit>
#include <QMouseEvent>
#include <QPainter>
#include <QStyle>
#include <QToolButton>

namespace lw::image {

/// How the values are spread, with a handle for each end of the levels.
class Histogram : public QWidget {
public:
    explicit Histogram(std::function<void(double, double)> moved) : moved_(std::move(moved)) {
        setFixedHeight(76);
        setMinimumWidth(252);
        setCursor(Qt::SplitHCursor);
    }

    void show_levels_of(const Picture& picture) {
        if (dragged_) {
            return;
        }
        levels_ = picture.levels;
        whole_numbers_ = !picture.plane.array->type().is_float();
        // Room to drag outwards, as far as there is data.
        const double reach = levels_.high / 2 - levels_.low / 2;
        scale_ = {std::min(levels_.low, std::max(picture.statistics.min, levels_.low - reach)),
                  std::max(levels_.high, std::min(picture.statistics.max, levels_.high + reach))};
        counts_ = {};
        for (const double value : picture.statistics.sample) {
            ++counts_[size_t(scale_.position(value) * (bins - 0.001))];
        }
        update();
    }

protected:
    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        const QRectF bars = bars_box();
        const double most = std::max(1, std::ranges::max(counts_));
        for (int bin = 0; bin < bins; ++bin) {
            // The square root keeps the tails in sight beside a peak.
            const double height = std::ceil(bars.height() * std::sqrt(counts_[bin] / most));
            const QRectF bar(bars.left() + bars.width() * bin / bins, bars.bottom() - height, bars.width() / bins - 1,
                             height);
            const bool within = bar.right() >= x_of(levels_.low) - 1 && bar.left() <= x_of(levels_.high);
            painter.fillRect(bar, within ? theme().edge : theme().line);
        }
        const double left = std::round(x_of(levels_.low));
        const double right = std::round(x_of(levels_.high));
        paint_ramp(painter, QRectF(left, bars.bottom() + 5, right - left, 10), levels_);
        for (const double x : {left, right}) {
            painter.fillRect(QRectF(x - 1, bars.top(), 2, bars.height() + 2), theme().accent);
            paint_box(painter, QRectF(x - 4, bars.bottom() + 2, 8, 16), theme().accent, Qt::transparent, 3);
        }
    }

    void mousePressEvent(QMouseEvent* event) override {
        dragged_ = event->position().x() < (x_of(levels_.low) + x_of(levels_.high)) / 2 ? &Levels::low : &Levels::high;
        mouseMoveEvent(event);
    }

    void mouseMoveEvent(QMouseEvent* event) override {
        if (!dragged_) {
            return;
        }
        const double share = std::clamp((event->position().x() - bars_box().left()) / bars_box().width(), 0.0, 1.0);
        const double step = std::max(round_step((scale_.high / 2 - scale_.low / 2) / 250), whole_numbers_ ? 1.0 : 0.0);
        Levels moved = levels_;
        moved.*dragged_ = std::round(std::lerp(scale_.low, scale_.high, share) / step) * step;
        if (moved.low < moved.high) {
            levels_ = moved;
            moved_(moved.low, moved.high);
            update();
        }
    }

    void mouseReleaseEvent(QMouseEvent*) override { dragged_ = nullptr; }

private:
    static constexpr int bins = 61;

    QRectF bars_box() const { return QRectF(rect()).adjusted(4, 0, -4, -18); }
    double x_of(double value) const { return bars_box().left() + scale_.position(value) * bars_box().width(); }

    std::function<void(double, double)> moved_;
    Levels levels_;
    /// The values at the two sides of the widget.
    Levels scale_;
    bool whole_numbers_ = false;
    std::array<int, bins> counts_{};
    double Levels::* dragged_ = nullptr;
};

namespace {

void flag_invalid(QLineEdit* field, bool invalid) {
    field->setProperty("invalid", invalid);
    field->style()->polish(field);
}

} // namespace

LevelsPopup::LevelsPopup(const Picture& picture, std::function<void(const LevelChoice&)> choose, QWidget* parent)
    : Popup(parent), choose_(std::move(choose)), choice_(picture.choice), range_(new QLabel),
      histogram_(new Histogram([this](double low, double high) { choose_points(low, high); })),
      rules_(new QButtonGroup(this)), low_(new QLineEdit), high_(new QLineEdit),
      diverging_(new QCheckBox("Diverging colours, for signed data")) {
    range_->setProperty("role", "faint");
    range_->setTextFormat(Qt::PlainText);
    range_->setWordWrap(true);
    connect(diverging_, &QCheckBox::clicked, this, [this](bool on) {
        choice_.diverging = on;
        choose_(choice_);
    });

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(QMargins() + metrics::padding);
    layout->setSpacing(metrics::gap);
    layout->addLayout(make_rules());
    layout->addWidget(histogram_);
    layout->addLayout(make_fields());
    layout->addWidget(diverging_);
    layout->addWidget(range_);
    diverging_->setVisible(picture.plane.channels() == 1 && !picture.plane.is_graph());
    show_levels_of(picture);
}

QLayout* LevelsPopup::make_rules() {
    auto* row = new QHBoxLayout;
    row->setSpacing(2);
    const auto add = [&](LevelChoice::Fit fit, const QString& title, const QString& meaning) {
        auto* button = new QToolButton;
        button->setProperty("role", "segment");
        button->setText(title);
        button->setToolTip(meaning);
        button->setCheckable(true);
        button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        rules_->addButton(button, int(fit));
        row->addWidget(button);
    };
    add(LevelChoice::Fit::Data, "Fit", "Fit the data, leaving out extreme outliers");
    add(LevelChoice::Fit::MinToMax, "Min to max", "From the smallest value to the largest");
    add(LevelChoice::Fit::Type, "Type", "All that an integer type holds, or 0 to 1 for floats");
    add(LevelChoice::Fit::Manual, "Fixed", "Keep these points when the data changes");
    connect(rules_, &QButtonGroup::idClicked, this, [this](int fit) {
        choice_ = {LevelChoice::Fit(fit), levels_.low, levels_.high, choice_.diverging};
        choose_(choice_);
    });
    return row;
}

QLayout* LevelsPopup::make_fields() {
    auto* row = new QHBoxLayout;
    low_->setAccessibleName("Black point");
    high_->setAccessibleName("White point");
    high_->setAlignment(Qt::AlignRight);
    for (QLineEdit* field : {low_, high_}) {
        field->setFont(code_font());
        field->setFixedWidth(104);
        field->setToolTip(field->accessibleName());
        connect(field, &QLineEdit::editingFinished, this, [this, field] { take_typed(field); });
    }
    auto* to = new QLabel("to");
    to->setProperty("role", "muted");
    row->addWidget(low_);
    row->addWidget(to, 1, Qt::AlignHCenter);
    row->addWidget(high_);
    return row;
}

void LevelsPopup::take_typed(QLineEdit* field) {
    if (!field->isModified()) {
        return;
    }
    const auto read = [](const QLineEdit* from) {
        bool is_number = false;
        const double value = from->text().replace("−", "-").toDouble(&is_number);
        return is_number ? value : NAN;
    };
    const double low = low_->isModified() ? read(low_) : levels_.low;
    const double high = high_->isModified() ? read(high_) : levels_.high;
    const bool are_numbers = std::isfinite(low) && std::isfinite(high);
    if (are_numbers && low < high) {
        low_->setModified(false);
        high_->setModified(false);
        choose_points(low, high);
    } else {
        flag_invalid(field, true);
        range_->setText(are_numbers ? "The first point must be below the second." : "Both points must be numbers.");
    }
}

void LevelsPopup::choose_points(double low, double high) {
    levels_ = {low, high, levels_.diverging};
    choice_ = {LevelChoice::Fit::Manual, low, high, choice_.diverging};
    choose_(choice_);
}

void LevelsPopup::show_levels_of(const Picture& picture) {
    if (picture.choice != choice_) {
        return;
    }
    levels_ = picture.levels;
    histogram_->show_levels_of(picture);
    rules_->button(int(choice_.fit))->setChecked(true);
    diverging_->setChecked(levels_.diverging);
    for (const auto& [field, value] : {std::pair(low_, levels_.low), std::pair(high_, levels_.high)}) {
        if (!field->isModified() || !field->hasFocus()) {
            field->setText(QString::number(value, 'g', 7));
            flag_invalid(field, false);
        }
    }
    range_->setText(QString("%1 goes from %2 to %3")
                        .arg(QString::fromStdString(picture.name), format_number(picture.statistics.min, 4),
                             format_number(picture.statistics.max, 4)));
}

} // namespace lw::image
