/** A model's name on the Hugging Face hub, a folder that holds one, or `false` for none. */
export type EmbeddingsSetting = string | false;
