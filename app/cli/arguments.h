#pragma once

#include "model/support/error.h"

#include <QMap>

#include <optional>
#include <stdexcept>
#include <vector>

namespace coalescope {

/// The command line is wrong, whatever the input holds.
struct UsageError : std::runtime_error {
    explicit UsageError(const QString& message)
        : std::runtime_error(message.toStdString())
    {
    }
};

/// Sets of options, as a mask. A command takes the options of the sets it names.
enum OptionSet : unsigned {
    InputOptions = 1 << 0,
    JsonOption = 1 << 1,
    AnalyzeOptions = 1 << 2,
    OutputOptions = 1 << 3,
    PictureOptions = 1 << 4,
    SweepOptions = 1 << 5,
    SampleOption = 1 << 6,
    LayoutOptions = 1 << 7, ///< those of the input that `layout` takes too
    SecondOperand = 1 << 8,
    LessonOperand = 1 << 9,
    ManyOperands = 1 << 10,
    AssignOptions = 1 << 11,
    CsvOption = 1 << 12
};

/// The options of one command, checked against what it takes. Everything here throws UsageError.
class Arguments {
public:
    Arguments(const QStringList& words, unsigned optionSets);

    bool has(const char* name) const { return m_given.values.contains(name); }
    /// Of the options that were given.
    QStringList names() const { return m_given.values.keys(); }
    QStringList operands() const { return m_given.operands; }
    /// `--and` starts a further pane of a figure. It has the options of the first, except where it gives its own.
    std::vector<Arguments> panes() const;
    /// Without what a pane has from the first.
    Arguments own() const;
    Arguments withoutOperands() const;
    /// The same options with only this one of the operands.
    Arguments about(qsizetype operand) const;
    std::optional<std::string> text(const char* name) const;
    QStringList texts(const char* name) const { return m_given.values.value(name); }
    std::optional<std::int64_t> integer(const char* name, std::int64_t least, std::int64_t most) const;
    std::optional<double> number(const char* name, double least, double most) const;
    /// The position of the value among `choices`.
    std::optional<int> choice(const char* name, const QStringList& choices) const;

    /// Every option of every command, without its dashes.
    static QStringList allNames();
    /// The lines of --help for one set.
    static QString describe(OptionSet set);

private:
    /// The words between one `--and` and the next.
    struct Group {
        QMap<QString, QStringList> values;
        QStringList operands;
    };

    static Group readGroup(const QStringList& words, unsigned optionSets);
    QString valueOf(const char* name) const { return texts(name).last(); }

    QList<Group> m_groups;
    Group m_given;
};

/// A value that the model refuses is wrong usage when it came from an option.
template <typename Read>
auto optionValue(const char* name, Read read)
{
    try {
        return read();
    } catch (const InputError& error) {
        throw UsageError(QString("--%1: %2").arg(name, QString::fromStdString(error.cause())));
    }
}

} // namespace coalescope
