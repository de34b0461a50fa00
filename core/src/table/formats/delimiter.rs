//! Which character parts the cells of a text file.

use crate::table::cells::{number, trial};
use crate::table::options::Delimiter;

/// Lines looked at from each end of a file, and bytes from each of those lines.
const SAMPLE: usize = 500;
const LINE_SAMPLE: usize = 2000;

impl Delimiter {
    /// The first delimiter that frees about as many numbers as any other does.
    pub(super) fn of(text: &str) -> Self {
        let sample: Vec<&str> = (text
            .lines()
            .take(SAMPLE)
            .chain(text.lines().rev().take(SAMPLE)))
        .map(|line| line[..line.floor_char_boundary(LINE_SAMPLE)].trim_matches(' '))
        .filter(|line| !line.starts_with('#'))
        .collect();
        let freed = Self::BY_PRECEDENCE.map(|(delimiter, ..)| {
            sample
                .iter()
                .map(|line| delimiter.numbers_freed(line))
                .sum::<usize>()
        });
        let most = freed.into_iter().max().unwrap_or(0);
        let by_numbers = Self::BY_PRECEDENCE
            .into_iter()
            .zip(freed)
            .find(|&(_, count)| count > 0 && 2 * count >= most);
        let is_common = |delimiter: &Self| {
            2 * sample
                .iter()
                .filter(|line| line.as_bytes().contains(&delimiter.byte()))
                .count()
                > sample.len()
        };
        let mut words = sample
            .iter()
            .flat_map(|line| line.split(' '))
            .filter(|word| !word.is_empty());
        if most == 0 && words.all(|word| trial::of_word(word).is_some()) {
            return Self::Spaces;
        }
        // A table of labels has no numbers, and its labels may hold spaces.
        by_numbers.map_or_else(
            || {
                [Self::Tab, Self::Semicolon, Self::Bar]
                    .into_iter()
                    .find(is_common)
                    .unwrap_or(Self::Comma)
            },
            |((delimiter, ..), _)| delimiter,
        )
    }

    /// How many numbers a line falls into, or none if some are left stuck together.
    fn numbers_freed(self, line: &str) -> usize {
        let mut is_quoted = false;
        let parts = line.split(|character| {
            is_quoted ^= character == '"';
            !is_quoted
                && (character == char::from(self.byte())
                    || self == Self::Spaces && character == '\t')
        });
        let (mut cells, mut numbers) = (0, 0);
        for cell in parts
            .map(|cell| cell.trim().trim_matches('"'))
            .filter(|cell| !cell.is_empty())
        {
            cells += 1;
            // In "1 200,5" the space parts two numbers more often than the comma does.
            let digits = number::digits(cell);
            if number::either(digits).is_some() && !(self == Self::Comma && digits.contains(' ')) {
                numbers += 1;
            } else if cell.contains([' ', '\t', ',', ';', '|'])
                && cell
                    .bytes()
                    .all(|byte| b"0123456789+-.eE \t,;|".contains(&byte))
            {
                return 0;
            }
        }
        let is_prose = self == Self::Spaces && 2 * numbers <= cells && cells > 2;
        if cells < 2 || is_prose { 0 } else { numbers }
    }
}
