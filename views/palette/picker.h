#pragma once

#include "views/palette/pick_rows.h"

#include <QStringList>
#include <QWidget>

#include <climits>

class QKeyEvent;
class QLineEdit;
class QListWidget;

namespace lw {

/// A pop-up list that typing narrows, and whose rows may come in while it is open. It deletes itself when it closes.
class Picker : public QWidget {
    Q_OBJECT

public:
    struct Look {
        QString heading;
        QStringList columns;
        /// Without one there is no field to type in.
        QString placeholder;
        int width = 560;
        int group_width = 0;
        int most_in_group = INT_MAX;
        /// These are listed whole.
        std::set<QString> open_groups;
        bool has_preview = false;
    };

    Picker(QWidget* parent, Look look);

    /// The current row stays so, if it is still there.
    void set_rows(std::vector<PickRow> rows);
    /// What stands in place of an empty list. While `busy` more rows may come, and Return waits for the first.
    void set_status(const QString& status, bool busy);
    void set_filter(const QString& filter);
    /// At a point of the screen, or as near as leaves it room to grow in the window.
    void open_at(QPoint corner);

    const std::vector<PickRow>& rows() const { return rows_; }
    const std::vector<PickLine>& lines() const { return lines_; }
    const QString& status() const { return status_; }
    bool is_busy() const { return is_busy_; }

signals:
    void filter_changed(const QString& filter);
    /// It closed, and nothing was picked.
    void dismissed();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    class Delegate;

    void make_list();
    /// `keep` is the title of the row to make current, if it is listed.
    void arrange(const QString& keep);
    int height_for(int lines) const;
    int list_top() const;
    const PickRow* current_row() const;
    bool steer(const QKeyEvent& key);
    void pick();

    Look look_;
    QLineEdit* field_;
    QListWidget* list_;
    std::vector<PickRow> rows_;
    std::vector<PickLine> lines_;
    int most_lines_ = 18;
    QString status_;
    bool is_busy_ = false;
    bool picks_first_ = false;
    bool has_picked_ = false;
    /// The user has moved off the best match.
    bool was_steered_ = false;
};

} // namespace lw
