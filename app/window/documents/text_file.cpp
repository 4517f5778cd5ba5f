#include "app/window/documents/text_file.h"

#include <QFileInfo>
#include <QSaveFile>

namespace lw {
namespace {

constexpr qint64 largest_text_file = 4'000'000;

QByteArray read_bytes(const QString& path) {
    if (QFileInfo(path).isDir()) {
        throw FileError(QString("Cannot open '%1': it is a folder.").arg(path));
    }
    QFile file(path);
    const QByteArray bytes = file.open(QFile::ReadOnly) ? file.read(largest_text_file + 1) : QByteArray();
    if (file.error() != QFile::NoError) {
        throw FileError(QString("Cannot open '%1': %2.").arg(path, file.errorString()));
    }
    if (bytes.size() > largest_text_file) {
        throw FileError(QString("Cannot open '%1': the editor takes files of up to 4 MB.").arg(path));
    }
    return bytes;
}

} // namespace

TextFile read_text_file(const QString& path) {
    const QByteArray bytes = read_bytes(path);
    const auto marked = QStringConverter::encodingForData(bytes);
    TextForm form{marked.value_or(QStringConverter::Utf8), marked.has_value()};
    QStringDecoder decode(form.encoding, QStringConverter::Flag::Stateless);
    QString text = decode(bytes);
    if (text.contains(QChar::Null)) {
        throw FileError(QString("Cannot open '%1': it is not a text file.").arg(path));
    }
    form.has_stray_bytes = decode.hasError();
    if (const qsizetype end = text.indexOf('\r'); end >= 0 && !text.first(end).contains('\n')) {
        form.line_ending = text.sliced(end).startsWith("\r\n") ? "\r\n" : "\r";
    }
    return {text.replace("\r\n", "\n").replace('\r', '\n'), form};
}

void write_text_file(const QString& path, const TextFile& file) {
    QStringEncoder encode(file.form.encoding, file.form.byte_order_mark ? QStringConverter::Flag::WriteBom
                                                                        : QStringConverter::Flag::Default);
    const QString text = QString(file.text).replace('\n', file.form.line_ending);
    const QByteArray bytes = encode(text);
    QSaveFile target(path);
    if (!target.open(QFile::WriteOnly) || target.write(bytes) != bytes.size() || !target.commit()) {
        throw FileError(QString("Cannot save '%1': %2.").arg(path, target.errorString()));
    }
}

} // namespace lw
