#include "app/window/export/report_exporter.h"

#include "engine/base/cancel.h"
#include "engine/export/report/report.h"
#include "engine/live/system/files.h"

#include <algorithm>

namespace lw {

ReportExporter::ReportExporter(LiveLink& link, QObject* parent) : QObject(parent), link_(link) {
    connect(&link, &LiveLink::submitted, this, [this] {
        lowered_.reset();
        measured_.reset();
        obstacle_.clear();
        if (gatherer_) {
            begin_gathering();
        }
    });
    connect(&link, &LiveLink::lowered, this, [this](const auto& result) { take(lowered_ = result); });
    connect(&link, &LiveLink::measured, this, [this](const auto& result) { take(measured_ = result); });
    connect(&link, &LiveLink::listed, this, [this](const auto& result) { take(result); });
    connect(&link, &LiveLink::recorded, this, [this](const auto& result) { take(result); });
    connect(&link, &LiveLink::failed, this, [this](const auto& result) {
        const auto error = std::ranges::find(result->diagnostics, Severity::Error, &Diagnostic::severity);
        obstacle_ = QString::fromStdString(fmt::format("The pipeline has an error: {}.", error->message));
        end(obstacle_);
    });
}

void ReportExporter::start(const QString& path, Ending ended) {
    cancel();
    path_ = path;
    ended_ = std::move(ended);
    if (obstacle_.isEmpty()) {
        begin_gathering();
    } else {
        end(obstacle_);
    }
}

void ReportExporter::cancel() {
    legwork_.cancel();
    gatherer_.reset();
    ended_ = nullptr;
}

void ReportExporter::begin_gathering() {
    gatherer_.emplace([this](ListingKind kind) { link_.request_listing(kind); },
                      [this](const Probe& probe) { link_.request_probe(probe); });
    if (lowered_) {
        take(lowered_);
    }
    if (measured_) {
        take(measured_);
    }
}

void ReportExporter::take(const Result& result) {
    if (gatherer_ && gatherer_->take(result)) {
        render();
    }
}

void ReportExporter::render() {
    legwork_.start(
        [this, parts = gatherer_->parts(), path = path_.toStdString()](const std::stop_token& stop,
                                                                       const Legwork::Post& post) {
            const std::string html = report_html(parts, stop);
            throw_if_stopped(stop);
            try {
                write_atomically(path, {html});
            } catch (const std::exception& error) {
                // The disk's refusal is no fault of ours.
                post([this, fault = QString(error.what())] { end(fault); });
            }
        },
        [this](const QString& fault) { end(fault); });
    gatherer_.reset();
}

void ReportExporter::end(const QString& fault) {
    const Ending ended = ended_;
    cancel();
    if (ended) {
        ended(fault);
    }
}

} // namespace lw
