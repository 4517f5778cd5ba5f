#include "app/window/gestures/offer_words.h"

#include "app/window/target/target_facts.h"
#include "engine/analysis/figures.h"
#include "engine/front/edit/switched_off.h"
#include "engine/live/steps/walkthrough.h"
#include "engine/pipeline/pipeline.h"
#include "views/common/edit_preview.h"
#include "views/common/text/format.h"

#include <QFileInfo>
#include <QLocale>

namespace lw {
namespace {

constexpr int most_names = 4;

PickFigure::Trend trend_of(double before, double after) {
    constexpr double noticeable = 1.005;
    if (after > before * noticeable) {
        return PickFigure::Trend::Worse;
    }
    return after * noticeable < before ? PickFigure::Trend::Better : PickFigure::Trend::Same;
}

PickFigure ratio_figure(double before, double after) {
    if (before <= 0 || after <= 0) {
        return {"–"};
    }
    return {QString::fromStdString(ratio_text(after / before)), trend_of(before, after)};
}

PickFigure memory_figure(double before, double after) {
    return {format_bytes(static_cast<int64_t>(after)), trend_of(before, after)};
}

/// Empty if the pipeline has only one.
QString file_edited_by(const Proposal& proposal) {
    const Sources& sources = *proposal.from->sources;
    const QString path = QString::fromStdString(sources[proposal.offer.attempt.edit.file].path());
    return sources.size() > 1 ? QFileInfo(path).fileName() : QString();
}

/// `describe` knows no text, so it cannot name the directive that is switched.
std::string label_in(const LoweredResult& from, const Move& move) {
    if (const auto* off = std::get_if<Move::SwitchOff>(&move.action)) {
        const std::string call = text_of(from, off->call.file).substr(off->call.begin, off->call.end - off->call.begin);
        return QString::fromStdString("Switch off " + call).simplified().toStdString();
    }
    if (const auto* on = std::get_if<Move::SwitchOn>(&move.action)) {
        for (const SwitchedOff& off : switched_off(text_of(from, on->comment.file), on->comment.file)) {
            if (off.comment == on->comment) {
                return "Switch on " + off.call;
            }
        }
    }
    return describe(move);
}

} // namespace

Proposal propose(const std::shared_ptr<const LoweredResult>& from, const Move& move, const std::stop_token& stop) {
    Proposal proposal{
        from, predict(*from), {.move = move, .label = label_in(*from, move), .attempt = attempt(*from, move, stop)}};
    if (proposal) {
        proposal.offer.prediction = predict(*proposal.offer.attempt.lowered);
    }
    return proposal;
}

Proposal refusal_of(const std::string& label, const std::string& why) {
    Proposal refusal;
    refusal.offer.label = label;
    refusal.offer.attempt.refusal = why;
    return refusal;
}

QString title_of(Offer::Group group) {
    return QString::fromStdString(std::string(group_title(group)));
}

Picker::Look look_for_moves(const QString& heading) {
    return {.heading = heading, .columns = {"Work", "Steps", "Memory"}, .width = 600, .has_preview = true};
}

PickRow row_of(const Proposal& proposal) {
    const Offer& offer = proposal.offer;
    PickRow row{.group = title_of(offer.group), .title = QString::fromStdString(offer.label)};
    if (!proposal) {
        row.remark = as_sentence(offer.attempt.refusal);
        return row;
    }
    row.figures = {ratio_figure(proposal.before.work, offer.prediction.work),
                   ratio_figure(proposal.before.steps, offer.prediction.steps),
                   memory_figure(proposal.before.memory, offer.prediction.memory)};
    row.preview = preview_of(text_of(*proposal.from, offer.attempt.edit.file), offer.attempt.edit);
    if (const QString others = others_touched(proposal); offer.attempt.shared && !others.isEmpty()) {
        row.remark = "Also changes " + others;
    }
    if (const QString file = file_edited_by(proposal); !file.isEmpty()) {
        row.remark = "In " + file + (row.remark.isEmpty() ? "" : ". " + row.remark);
    }
    return row;
}

GestureNote::Words note_of(const Proposal& proposal) {
    const Offer& offer = proposal.offer;
    const QString label = QString::fromStdString(offer.label);
    if (!proposal) {
        const bool is_idle = proposal.from && offer.attempt.text == text_of(*proposal.from, offer.attempt.edit.file);
        const bool has_why = !offer.attempt.text.empty() && explains_refusal(offer.attempt.refusal);
        return {is_idle ? GestureNote::Mood::Plain : GestureNote::Mood::Refused, label,
                as_sentence(offer.attempt.refusal),
                has_why ? std::make_shared<Request>(request_after(*proposal.from, offer.attempt.edit)) : nullptr};
    }
    QString detail = QString::fromStdString(prediction_text(proposal.before, offer.prediction));
    if (const QString others = others_touched(proposal); offer.attempt.shared && !others.isEmpty()) {
        detail += "\nAlso changes " + others;
    }
    return {GestureNote::Mood::Legal, label, detail};
}

DropFigures drop_figures_of(const Proposal& proposal) {
    return {ratio_figure(proposal.before.work, proposal.offer.prediction.work).text,
            memory_figure(proposal.before.memory, proposal.offer.prediction.memory).text};
}

QString others_touched(const Proposal& proposal) {
    const Pipeline& pipeline = *proposal.from->pipeline;
    const StageId own = find_stage(pipeline, proposal.offer.move.stage);
    QStringList names;
    for (const std::string& name : proposal.offer.attempt.touched) {
        if (!own || name != pipeline.name_of(own)) {
            names << QString::fromStdString(name);
        }
    }
    if (names.size() > most_names) {
        names = names.first(most_names - 1) << QString("%1 more").arg(names.size() - most_names + 1);
    }
    return QLocale(QLocale::English, QLocale::UnitedKingdom).createSeparatedList(names);
}

} // namespace lw
