package io.carbide.ingest.file;

import java.io.Serializable;

/** A run of whole rows of one file, which can be read apart from the rest. */
public interface Part extends Serializable {
    Header header();

    /** Roughly how much there is to read, to share out the work. */
    long bytes();

    Lines open();
}
