#pragma once

#include "views/profile/profile_rows.h"

#include <QAbstractScrollArea>

#include <memory>

namespace lw {

class Selection;
struct Selected;

/// The time of each stage as a table with bars, which a click on a heading sorts.
class ProfileView : public QAbstractScrollArea {
    Q_OBJECT

public:
    explicit ProfileView(Selection& selection);

    /// It may be of an earlier revision than the selection's roster: stages are matched by name.
    void set_profile(std::shared_ptr<const Profile> profile);
    void set_counts(std::shared_ptr<const Counts> counts);
    /// Without a baseline there are none, and no column for them.
    void set_changes(std::optional<ProfileChanges> changes);
    void set_order(ProfileOrder order);
    /// The API that the schedule was written for, if Vulkan ran it in that one's place. Else empty.
    void set_written_for(const QString& api);

    const Profile* profile() const { return profile_.get(); }
    const std::optional<ProfileChanges>& changes() const { return changes_; }
    const std::vector<ProfileRow>& rows() const { return rows_; }
    /// The lines under the total, on where it was measured.
    QStringList footnotes() const;
    /// In the viewport.
    QRect row_rect(int row) const;

    QSize sizeHint() const override { return {360, 280}; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    bool viewportEvent(QEvent* event) override;

private:
    struct Columns;

    void arrange();
    Columns columns() const;
    QRect body() const;
    int row_at(QPoint position) const;
    Selected subject_of(const ProfileRow& row) const;
    bool is_selected(const ProfileRow& row) const;
    int selected_row() const;
    void choose(int row);
    /// Chooses the next row in that direction that has a stage or a Func.
    void step(int direction);
    void reveal(int row);
    void paint_headings(QPainter& painter, const Columns& at) const;
    void paint_row(QPainter& painter, const Columns& at, int index) const;
    void paint_bar(QPainter& painter, const Columns& at, const ProfileRow& row) const;
    void paint_device_row(QPainter& painter, const Columns& at, const ProfileRow& row) const;
    void paint_total(QPainter& painter, const Columns& at) const;

    Selection& selection_;
    std::shared_ptr<const Profile> profile_;
    std::shared_ptr<const Counts> counts_;
    std::optional<ProfileChanges> changes_;
    ProfileOrder order_ = ProfileOrder::DataFlow;
    std::vector<ProfileRow> rows_;
    QString written_for_;
    /// The row that the user chose, where several are of one stage.
    int chosen_ = -1;
    int hovered_ = -1;
};

} // namespace lw
