package io.carbide.service.cli;

import java.util.List;

/** How the rows of one result are set out for a person. Values come as printable text. */
interface RowLayout {
    List<String> heading();

    /** @param number of the row, from 1 */
    List<String> linesOf(List<String> values, long number);
}
