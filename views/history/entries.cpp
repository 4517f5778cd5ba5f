#include "views/history/entries.h"

#include "engine/live/project/request_files.h"
#include "views/common/style/theme.h"
#include "views/common/text/format.h"

#include <QDateTime>
#include <QLocale>

#include <algorithm>
#include <map>

namespace lw {
namespace {

Diff changed_lines(const Version& before, const Version& after) {
    Diff lines = diff_sources(before.request, after.request);
    for (DiffLine& line : lines) {
        line.text.erase(0, line.text.find_first_not_of(" \t"));
    }
    std::erase_if(lines, [](const DiffLine& line) { return line.kind == DiffLine::Kind::Same || line.text.empty(); });
    return lines;
}

QString condition_named(const RunConditions& conditions, const QString& mark) {
    const std::map<QString, std::string> values{{"size", conditions.size},
                                                {"inputs", conditions.inputs},
                                                {"target", conditions.target},
                                                {"pipeline", conditions.pipeline}};
    const auto found = values.find(mark);
    return found == values.end() || found->second.empty() ? "as by default" : QString::fromStdString(found->second);
}

QString date_of(const Version& version) {
    const QDateTime when = QDateTime::fromSecsSinceEpoch(version.when.time_since_epoch().count());
    const bool is_today = when.date() == QDate::currentDate();
    return QLocale(QLocale::English).toString(when, is_today ? "'today at' HH:mm" : "d MMM yyyy 'at' HH:mm");
}

QString coloured_line(const QString& text, const QColor& color) {
    constexpr int longest = 96;
    const QString shown = text.size() > longest ? text.first(longest) + "…" : text;
    return QString("<div style='white-space:pre; color:%1'>%2</div>").arg(color.name(), shown.toHtmlEscaped());
}

QString changes_as_html(const VersionEntry& entry) {
    constexpr size_t most = 12;
    QString html;
    for (size_t index = 0; index < std::min(entry.changes.size(), most); index++) {
        if (entry.changes[index].kind == DiffLine::Kind::Heading) {
            html += coloured_line(QString::fromStdString(entry.changes[index].text), theme().muted);
            continue;
        }
        const bool added = entry.changes[index].kind == DiffLine::Kind::Added;
        html += coloured_line((added ? "+ " : "− ") + QString::fromStdString(entry.changes[index].text),
                              added ? theme().good : theme().bad);
    }
    if (entry.changes.size() > most) {
        html +=
            coloured_line(format_count(static_cast<int64_t>(entry.changes.size() - most), "more line"), theme().faint);
    }
    return html.isEmpty() ? html : "<hr><div style='font-family:\"JetBrains Mono\"; font-size:11px'>" + html + "</div>";
}

} // namespace

int VersionList::index_of(int number) const {
    const auto found =
        std::ranges::find(entries, number, [](const VersionEntry& entry) { return entry.version->number; });
    return found == entries.end() ? -1 : static_cast<int>(found - entries.begin());
}

const VersionEntry* VersionList::find(int number) const {
    const int index = index_of(number);
    return index < 0 ? nullptr : &entries[index];
}

const VersionEntry* VersionList::best() const {
    if (entries.empty()) {
        return nullptr;
    }
    const RunConditions& conditions = (find(recent) ? *find(recent) : entries.back()).version->conditions;
    const auto found = std::ranges::find_if(
        entries, [&](const VersionEntry& entry) { return entry.is_best && entry.version->conditions == conditions; });
    return found == entries.end() ? nullptr : &*found;
}

VersionList list_versions(const History& history, const VersionList& earlier) {
    VersionList list{.baseline = history.baseline, .notice = QString::fromStdString(history.notice)};
    for (size_t index = 0; index < history.versions.size(); index++) {
        const std::shared_ptr<const Version>& version = history.versions[index];
        VersionEntry entry{.version = version, .is_best = history.best(version->conditions) == version};
        if (index > 0) {
            const Version& before = *history.versions[index - 1];
            const VersionEntry* known = earlier.find(version->number);
            entry.previous = before.number;
            entry.changes =
                known && known->previous == before.number ? known->changes : changed_lines(before, *version);
        }
        for (const std::string& mark : history.marks(index)) {
            entry.marks << QString::fromStdString(mark);
        }
        list.entries.push_back(std::move(entry));
    }
    return list;
}

QString version_name(int number) {
    return QString("v%1").arg(number);
}

QString version_remark(const VersionEntry& entry) {
    if (entry.previous == 0) {
        return entry.version->number == 1 ? "the first version" : "the oldest that is kept";
    }
    QStringList parts;
    for (const QString& mark : entry.marks) {
        parts << mark + ' ' + condition_named(entry.version->conditions, mark);
    }
    return parts.join(", ");
}

QString version_tooltip(const VersionList& list, const VersionEntry& entry) {
    const Version& version = *entry.version;
    QStringList facts{format_time(version.run_ms) + " ±" + format_heat(version.spread), date_of(version)};
    if (entry.is_best) {
        facts << "the best under these conditions";
    }
    if (version.number == list.baseline) {
        facts << "the baseline";
    }
    QString html = QString("<div style='white-space:pre'><b>%1</b>   %2</div>")
                       .arg(version_name(version.number), facts.join("  ·  "));
    for (const QString mark : {"size", "inputs", "target", "pipeline"}) {
        const bool changed = entry.marks.contains(mark);
        if (changed || mark == "size") {
            html += coloured_line((changed ? "New " + mark + ": " : "At ") + condition_named(version.conditions, mark),
                                  changed ? theme().warn : theme().muted);
        }
    }
    return html + changes_as_html(entry);
}

} // namespace lw
