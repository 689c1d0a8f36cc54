#pragma once

#include <QCommandLineParser>

#include <memory>
#include <optional>
#include <stdexcept>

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
    SecondOperand = 1 << 8
};

/// The options of one command, checked against what it takes. Everything here throws UsageError.
class Arguments {
public:
    Arguments(const QStringList& words, unsigned optionSets);

    bool has(const char* name) const
    {
        return m_parser->optionNames().contains(name)
            || (QString(name) == "output" && m_parser->optionNames().contains("o"));
    }
    QStringList operands() const { return m_operands; }
    /// The same options with only this one of the operands.
    Arguments about(qsizetype operand) const;
    std::optional<std::string> text(const char* name) const;
    QStringList texts(const char* name) const { return m_parser->values(name); }
    std::optional<std::int64_t> integer(const char* name, std::int64_t least, std::int64_t most) const;
    std::optional<double> number(const char* name, double least, double most) const;
    /// The position of the value among `choices`.
    std::optional<int> choice(const char* name, const QStringList& choices) const;

    /// Every option of every command, without its dashes.
    static QStringList allNames();
    /// The lines of --help for one set.
    static QString describe(OptionSet set);

private:
    std::shared_ptr<QCommandLineParser> m_parser = std::make_shared<QCommandLineParser>();
    QStringList m_operands;
};

} // namespace coalescope
